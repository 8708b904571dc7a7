"""The commands that rerun a chapter, each with the data that it will use."""

import shlex
from itertools import chain

from oncorepro.data.sources.cache import catalogue
from oncorepro.report.html import setting
from oncorepro.report.summary import is_simulated
from oncorepro.report.text import words
from oncorepro.run.chapters import ROLES
from oncorepro.run.parameters import declared
from oncorepro.run.stored import Stored


def commands(run: Stored) -> list[tuple[str, str]]:
    """Pairs of a sentence on the data, and a command."""
    name = run.chapter.name
    found = [
        (
            "On simulated cohorts with made-up genes, with no download:",
            f"oncorepro run {name} --out {name}",
        )
    ]
    if planned := catalogue()["chapters"].get(name):
        accessions = dict.fromkeys(chain.from_iterable(planned["cohorts"].values()))
        sentence = (
            f"On {words(list(accessions))}, downloaded from the makers. The numbers will differ "
            "from this page's if it used other cohorts, or other copies:"
        )
        found.append((sentence, f"oncorepro build --data paper --chapter {name}"))
    if not is_simulated(run.results):
        cohorts = words(list(dict.fromkeys(cohort["name"] for cohort in run.results["cohorts"])))
        sentence = (
            f"As this page was run, on {cohorts}. The project holds no data, so each folder and "
            "file named here is yours to supply:"
        )
        found.append((sentence, as_run(run)))
    return found


def as_run(run: Stored) -> str:
    """The command that gives the run's own parameters."""
    defaults = declared(run.chapter.notebooks)
    command = ["oncorepro", "run", run.chapter.name]
    for name, value in run.results["parameters"].items():
        if name not in defaults or value == defaults[name].default:
            continue
        if name in ROLES:
            for folder in value:
                command += [f"--{name}", folder]
        elif name == "knowledge":
            command += ["--knowledge", value]
        elif isinstance(value, list):
            command += ["-p", name, ",".join(map(setting, value))]
        else:
            command += ["-p", name, setting(value)]
    return shlex.join([*command, "--out", run.chapter.name])
