from dataclasses import dataclass, field

from effectlab.analyses.anova.design import Design
from effectlab.analyses.result import INLINE, NOT_PRINTED, Group, Result
from stats.anova import EffectSizes, FRatio
from stats.results import Estimate, FTest, Test
from stats.scales import Label
from stats.verdict import Outcome, Verdict


@dataclass(frozen=True)
class Term:
    name: str
    title: str = field(metadata=NOT_PRINTED)  # The name, typeset.
    ratio: FRatio = field(metadata=INLINE)
    sizes: EffectSizes | None = field(metadata=INLINE, default=None)
    label: Label | None = None
    # With each cell's own variance: Welch's test, or for a within term its Box-type counterpart.
    welch: FTest | None = None
    unpooled_omega_squared: Estimate | None = None
    brown_forsythe: FTest | None = None  # Only where the cells are too many and small for Welch.

    @property
    def is_interaction(self) -> bool:
        return self.title != self.name


@dataclass(frozen=True)
class Comparison:
    name: str
    title: str = field(metadata=NOT_PRINTED)
    difference: Estimate
    test: Test = field(metadata=INLINE)
    standardized: Estimate
    verdict: Outcome | None = None


@dataclass(frozen=True)
class Mean:
    name: str
    mean: Estimate
    letters: str | None = None


@dataclass(frozen=True)
class Family:
    """The levels of one factor, compared as one family, perhaps at one level of another."""

    factor: str
    at: str | None
    method: str
    standardized: str  # The method key of its standardized effect.
    means: list[Mean]
    pairs: list[Comparison] = field(metadata=NOT_PRINTED)
    positions: list[tuple[int, int]] = field(metadata=NOT_PRINTED)

    @property
    def title(self) -> str:
        return self.factor if self.at is None else f"{self.factor} at {self.at}"


@dataclass(frozen=True, kw_only=True)
class Anova(Result):
    n: int
    dropped: int
    replicates: int | None
    groups: list[Group]
    terms: list[Term]
    effects: dict[str, Estimate]
    tests: dict[str, Test]
    families: list[Family]
    pairs: list[Comparison]
    simple_effects: list[Term] | None
    contrasts: list[Comparison] | None
    verdict: Verdict | None
    measure: str = field(metadata=NOT_PRINTED)
    design: Design = field(metadata=NOT_PRINTED)
