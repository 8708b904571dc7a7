"""How many folds, repeats, shuffles, panels and bootstraps each level of effort buys."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    """One level of effort. Where a paper sets its own folds or repeats, pass them in.

    `rounds` is how often the folds of a quick model are dealt, and `splits` how often a protocol
    with a random split is run.
    """

    name: str
    panels: int
    bootstraps: int
    rounds: int
    splits: int

    def folds(self, paper: int | None = None) -> int:
        """Outer folds."""
        return {"quick": 3, "standard": paper or 5, "paper": paper or 10}[self.name]

    def repeats(self, paper: int = 2) -> int:
        """Repeats of a cross-validation that tunes a model."""
        return {"quick": 1, "standard": 2, "paper": paper}[self.name]

    def shuffles(self) -> int:
        """Shuffles of a whole pipeline."""
        return {"quick": 3, "standard": 19, "paper": 199}[self.name]


EFFORTS = {
    "quick": Effort("quick", panels=50, bootstraps=200, rounds=2, splits=3),
    "standard": Effort("standard", panels=200, bootstraps=1000, rounds=5, splits=20),
    "paper": Effort("paper", panels=1000, bootstraps=2000, rounds=10, splits=50),
}
