"""How numbers are written: APA style, with a real minus sign."""

import math
from dataclasses import dataclass
from typing import Literal

from effectlab.phrases import with_unit
from effectlab.report.text import P
from stats.precision import RELATIVE_NOISE
from stats.results import Estimate, FTest, Test

UNDEFINED_MARK = "—"
_PLAIN_SIZES = (1e-7, 1e13)


@dataclass(frozen=True)
class Format:
    """`bounded` drops the leading zero of what cannot exceed 1; `df` drops trailing zeros."""

    decimals: int = 2
    kind: Literal["fixed", "bounded", "percent", "p", "df", "scientific"] = "fixed"

    def __call__(self, value: float) -> str:
        if math.isnan(value):
            return UNDEFINED_MARK
        if math.isinf(value):
            return "∞" if value > 0 else "−∞"
        return self._finite(value).replace("-", "−")

    def _finite(self, value: float) -> str:
        if self.kind == "p" and not 0.001 <= value <= 0.999:
            return "< .001" if value < 0.001 else "> .999"
        if value and (self.kind == "scientific" or abs(value) >= _PLAIN_SIZES[1]):
            return f"{value:.{min(max(self.decimals, 2), 14)}e}"
        if self.kind == "percent":
            return self._percent(value)
        text = f"{value:z,.{self.decimals}f}"
        if self.kind == "df" and "." in text:
            return text.rstrip("0").rstrip(".")
        if self.kind in ("bounded", "p") and text.lstrip("-").startswith("0."):
            return text.replace("0.", ".", 1)
        return text

    def _percent(self, share: float) -> str:
        """All but one of 10,000 is not 100.0%, and one in a million is not 0.0%."""
        gap = 100 * min(abs(share), abs(1 - share))
        most = max(self.decimals, 3)
        needed = math.ceil(-math.log10(2 * gap)) if gap > 100 * RELATIVE_NOISE else 0
        if needed > most and 0 < share < 1:
            step = 10.0**-most
            return f"< {step:.{most}f}%" if share < 0.5 else f"> {100 - step:.{most}f}%"
        return f"{100 * share:z.{max(self.decimals, min(needed, most))}f}%"

    def limits(self, estimate: Estimate) -> str:
        return f"[{self(estimate.low)}, {self(estimate.high)}]"


COUNT = Format(0)
TWO_PLACES = Format(2)
BOUNDED = Format(2, "bounded")
SHARE = Format(3, "bounded")
PERCENT = Format(1, "percent")
P_VALUE = Format(3, "p")
DEGREES = Format(2, "df")


def fitting(*sizes: float) -> Format:
    """Two significant digits of the smallest of the sizes that is finite and not zero."""
    size = min((abs(x) for x in sizes if math.isfinite(x) and x), default=0.1)
    if not _PLAIN_SIZES[0] <= size < _PLAIN_SIZES[1]:
        return Format(3, "scientific")
    return Format(max(0, 1 - math.floor(math.log10(size) + 1e-9)))


def fitting_interval(*estimates: Estimate) -> Format:
    """Enough places to show the uncertainty, or the value itself where there is none."""
    half_widths = [(e.high - e.low) / 2 for e in estimates if 0 < e.high - e.low < math.inf]
    return fitting(*(half_widths or (estimate.value for estimate in estimates)))


def at_least(minimum: Format, *estimates: Estimate) -> Format:
    """More places than usual, where an interval is too narrow for the usual."""
    needed = fitting_interval(*estimates).decimals - 1 - 2 * (minimum.kind == "percent")
    return Format(min(6, max(minimum.decimals, needed)), minimum.kind)


def percent(share: float) -> str:
    """As typed: 95%, 99.5%."""
    return f"{100 * share:.6g}%"


def level(alpha: float) -> str:
    """As typed, without the leading zero: .05, .005."""
    return f"{alpha:.4g}".removeprefix("0")


def with_interval(estimate: Estimate, write: Format, confidence: float, unit: str = "") -> str:
    value = with_unit(write(estimate.value), unit)
    if math.isnan(estimate.low) or math.isnan(estimate.high):
        return value
    return f"{value}, {percent(confidence)} CI {write.limits(estimate)}"


def p_clause(p: float) -> str:
    written = P_VALUE(p)
    return f"{P} {written}" if written[0] in "<>" else f"{P} = {written}"


def statistic_clause(symbol: str, test: Test) -> str:
    """Such as `t(9.8) = 2.31, p = .044`."""
    dfs = [test.df, test.df2] if isinstance(test, FTest) else [test.df]
    written = ", ".join(DEGREES(df).replace(",", "") for df in dfs)
    degrees = "" if math.isnan(test.df) else f"({written})"
    return f"{symbol}{degrees} = {TWO_PLACES(test.statistic)}, {p_clause(test.p)}"
