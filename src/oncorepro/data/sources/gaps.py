"""What a build on the papers' data had to do without."""

from dataclasses import dataclass, field


@dataclass
class Gaps:
    """The shortfalls of one run, each under the name of its cohort, file or chapter."""

    missing: dict[str, str] = field(default_factory=dict)
    partial: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    not_built: dict[str, str] = field(default_factory=dict)
    uncatalogued: list[str] = field(default_factory=list)
    offline: bool = False

    @property
    def lacking(self) -> bool:
        """Whether something that was asked for could not be had or built."""
        return bool(self.missing or self.not_built)

    def report(self) -> str:
        """A line for each shortfall, which begins with its kind. The last line sums them up."""
        lines = [f"missing: {name}: {cause}" for name, cause in self.missing.items()]
        lines += [f"a part: {name}: {difference}" for name, difference in self.partial.items()]
        for chapter, names in self.left_out.items():
            if chapter not in self.not_built:
                lines.append(f"left out: {chapter}: {', '.join(names)}")
        lines += [f"not built: {name}: {cause}" for name, cause in self.not_built.items()]
        for name in self.uncatalogued:
            lines.append(f"recorded: {name}: The catalogue has no data for it.")
        if self.offline:
            lines.append("No host answers. Check the network, or any proxy or ONCOREPRO_MIRROR.")
        if self.lacking:
            missing = ", ".join(self.missing) or "nothing"
            chapters = f" Not built: {', '.join(self.not_built)}." if self.not_built else ""
            lines.append(f"Incomplete. Missing: {missing}.{chapters}")
        return "\n".join(lines)
