"""The gene symbols of a GEO platform's probes."""

import re
from typing import Any

import pandas as pd

from oncorepro.data.probes import read_platform
from oncorepro.data.sources.download import (
    NotFound,
    blaming,
    cached_path,
    download,
    setting_aside,
)
from oncorepro.errors import InputError

FTP = "https://ftp.ncbi.nlm.nih.gov/geo"
WEB = "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi"
PLATFORM_END = "!platform_table_end"


def _sources(platform: str) -> list[dict[str, Any]]:
    """The FTP host comes first, since the other may answer a script with a challenge page."""
    folder = f"{FTP}/platforms/GPL{platform[3:-3]}nnn/{platform}"
    family = f"{folder}/soft/{platform}_family.soft.gz"
    return [
        {"url": f"{folder}/annot/{platform}.annot.gz", "name": f"{platform}.annot.gz"},
        {"url": family, "name": f"{platform}.soft", "head": True},
        {"url": f"{WEB}?targ=self&acc={platform}&form=text&view=full", "name": f"{platform}.txt"},
    ]


def fetch_platform(platform: str, probes: pd.Index) -> tuple[pd.Series, str]:
    """The symbols of each probe, from the first table that can be had, and that table's name."""
    if not re.fullmatch(r"GPL\d+", platform):
        raise InputError("The series names no platform. Give its table with `--annotation`.")
    sources = _sources(platform)
    advice = f"Save {sources[-1]['url']} from a browser as {cached_path('', sources[-1]['name'])}"
    faults = []
    for source in sorted(sources, key=lambda each: not cached_path("", each["name"]).exists()):
        try:
            path = download(**source, end=PLATFORM_END)
            with setting_aside(), blaming(path):
                symbols = read_platform(path)
                if not probes.isin(symbols.index).any():
                    raise InputError("It lists none of the series' probes.")
            return symbols, path.name
        except NotFound:
            faults.append(f"There is no {source['name']}.")
        except InputError as error:
            faults.append(str(error).partition(" Try again")[0])
    raise InputError(f"No table of {platform} can be had. {' '.join(faults)} {advice}")
