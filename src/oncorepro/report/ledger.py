"""Collect a notebook's numbers, gene lists and verdicts for results.json."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.cohort import Cohort
from oncorepro.report import claims
from oncorepro.report.results import HEADLINE, Results, plain


class Ledger:
    """Fills `results`. `paper` is the chapter's claims.yml, and `cohorts` are by role.

    `departure` says how the whole run left the paper's settings, if it did. `stated` has the
    paper's claims by id.
    """

    def __init__(
        self,
        results: Results,
        paper: Mapping[str, Any],
        cohorts: dict[str, list[Cohort]],
        departure: str = "",
    ) -> None:
        self.results = results
        self.cohorts = cohorts
        self.stated = {claim["id"]: claim for claim in paper.get("claims", [])}
        self._paper = paper
        self._departure = departure

    def metric(self, name: str, value: Any) -> None:
        """Keep a number, estimate, control or validation, or a dictionary or Series of those.

        A table is kept column by column. A key of several parts is joined by " / ".
        """
        self.results["metrics"][name] = plain(value)

    def genes(self, name: str, genes: Iterable[str]) -> None:
        """Keep a list of genes. `signature` is the one found."""
        self.results["genes"][name] = [str(gene) for gene in genes]

    def headline(self, **values: Any) -> None:
        """Set keys of the headline, or say why one has no value.

        Parameters
        ----------
        values
            A number or a result: a control gives its median, and a cross-validation given as
            `leak_free` sets `interval` too. `external` takes them by cohort. Except for `metric`,
            a sentence in place of a value is the reason why there is none.

        Examples
        --------
        >>> run.headline(leak_free=held_out, external=validations or "No cohort has the genes.")
        """
        for key in values.keys() - set(HEADLINE):
            raise KeyError(f"The headline has no key {key!r}.")
        for key, value in values.items():
            if isinstance(value, str) and key != "metric":
                self.results["skipped"].append({"step": key, "reason": value})
            else:
                self.results["headline"][key] = plain(_figure(value))
        if isinstance(held_out := values.get("leak_free"), HeldOut):
            self.headline(interval=held_out.estimate[1:])

    def advise(self, sentence: str) -> None:
        """Tell the reader of the report what to do next."""
        self.results["next"].append(sentence)

    def claim(
        self,
        name: str,
        observed: Any = None,
        on: Sequence[Cohort] | None = None,
        departure: str = "",
        note: str = "",
        *,
        splits: Iterable[Any] = (),
        shuffled: Iterable[Any] = (),
        supplied: bool = False,
    ) -> None:
        """Judge a claim of claims.yml.

        Parameters
        ----------
        name, observed
            The claim's id, and what this run found, in the form of the published value.
        on
            The cohorts that it was found on. The default is discovery.
        departure, note
            How this check left the paper's protocol, and any further context.
        splits
            For a protocol with a random split: what each split gave. Their median is judged.
        shuffled
            What each shuffle of the labels gave. A check that noise passes often is no test.
        supplied
            Whether it rests on a list that the user gave as `panel`.
        """
        whole = {c.name: c for cohorts in self.cohorts.values() for c in cohorts}
        given = self.cohorts["discovery"] if on is None else on
        used = [whole.get(cohort.name, cohort) for cohort in given]
        departure = f"{departure} {self._departure}".strip()
        runs = [plain(list(each)) for each in (splits, shuffled)]
        seen = claims.Observation(plain(observed), runs[0], runs[1], departure, note, supplied)
        self._keep(claims.judge(self.stated[name], seen, used, self._paper))

    def untestable(self, name: str, reason: str, observed: Any = None, unlock: str = "") -> None:
        """Mark a claim that these data could not have borne out, and say what would `unlock` it."""
        row = claims.row(self.stated[name], reason=reason, observed=observed)
        self._keep(row | {"unlock": unlock or row["unlock"]})

    def published(self, name: str) -> Any:
        """The paper's value for a claim."""
        return self.stated[name]["published"]

    def verdict(self, name: str) -> str:
        """The verdict on a claim that this notebook has judged."""
        return {claim["id"]: claim["verdict"] for claim in self.results["claims"]}[name]

    def unjudged(self) -> dict[str, dict[str, Any]]:
        """The stated claims, by id, that this notebook has neither judged nor found untestable."""
        done = {claim["id"] for claim in self.results["claims"]}
        return {name: claim for name, claim in self.stated.items() if name not in done}

    def _keep(self, row: dict[str, Any]) -> None:
        kept = [claim for claim in self.results["claims"] if claim["id"] != row["id"]]
        self.results["claims"] = [*kept, plain(row)]


def _figure(result: Any) -> Any:
    if isinstance(result, Mapping):
        return {name: _figure(each) for name, each in result.items()}
    if isinstance(result, Control):
        return result.median
    return getattr(result, "value", result)
