"""How a report on two models opens: the difference, what it means, and the verdict."""

import math
from dataclasses import dataclass

from effectlab.analyses.scores.by_split import Standards
from effectlab.phrases import as_typed
from effectlab.report import parts
from effectlab.report.formats import Format
from effectlab.report.model import Highlight, Verdict
from stats.model_comparison import Decision
from stats.results import Estimate


@dataclass(frozen=True)
class Gain:
    first: str
    second: str
    difference: Estimate
    decision: Decision
    decisive: Estimate  # The interval that the decision rests on.
    decisive_confidence: float
    standards: Standards
    write: Format

    @property
    def name(self) -> str:
        return f"{self.first} − {self.second}"

    @property
    def meaning(self) -> str:
        return parts.difference_in_words(self.first, self.second, self.difference, self.write)

    def headline(self, method: str) -> Highlight:
        name = f"Difference in {self.standards.measure}, {self.name}"
        return parts.headline(name, self.difference, self.write, self.standards.confidence, method)

    def verdict(self, if_undecided: str = "") -> Verdict:
        if math.isnan(self.decisive.low):
            return Verdict(
                "open",
                "Undecided",
                "With no variance in the difference there is no interval to judge by.",
            )
        smallest = self.standards.smallest_effect
        bar = f"the smallest worthwhile gain ({as_typed(smallest)})" if smallest else "zero"
        # A gain is told from the side of the model that is ahead, so that it reads as positive.
        sign = math.copysign(1, self.difference.value * self.standards.sign)
        ahead, behind = (self.first, self.second) if sign > 0 else (self.second, self.first)
        gain = self.decisive.map(lambda value: value * sign * self.standards.sign)
        subject = (
            f"The {100 * self.decisive_confidence:.4g}% interval of the gain of {ahead}, "
            f"{self.write(gain.low)} to {self.write(gain.high)},"
        )
        if self.decision == "equivalent":
            return Verdict(
                "neutral", "Equivalent in practice", f"{subject} stays within {bar} on both sides."
            )
        if self.decision == "undecided":
            return Verdict(
                "open", "Undecided", f"{subject} reaches across {bar}. {if_undecided}".strip()
            )
        title = f"{ahead} is better than {behind}"
        touches = self.decisive.magnitude().low == smallest
        text = f"{subject} lies wholly {'at or above' if touches else 'above'} {bar}."
        if smallest:
            return Verdict("positive", f"{title}, by enough to matter", text)
        return Verdict(
            "positive",
            title,
            f"{text} Give a smallest worthwhile gain to see whether that is enough to matter.",
        )

    @property
    def conclusion(self) -> str:
        """For the end of a summary. Without a threshold the test says it all."""
        return f" {self.verdict().text}" if self.standards.smallest_effect else ""
