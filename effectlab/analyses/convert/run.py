from dataclasses import dataclass

from effectlab.analyses.convert.request import Request
from effectlab.analyses.result import Result
from effectlab.progress import Progress
from effectlab.report.formats import SHARE, Format
from effectlab.report.text import marked
from stats.conversions import Measure, convert
from stats.results import Estimate
from stats.scales import Label, label

SYMBOLS: dict[Measure, tuple[str, Format]] = {
    "d": (marked("*d*"), Format(3)),
    "r": (marked("*r*"), SHARE),
    "odds_ratio": ("odds ratio", Format(3)),
    "eta_squared": ("η²", SHARE),
    "f": (marked("*f*"), Format(3)),
}
ASSUMPTION = (
    "The conversion assumes two groups of equal size, with normal scores of equal SD; for the "
    "odds ratio, logistic scores cut in two."
)


@dataclass(frozen=True, kw_only=True)
class Conversion(Result):
    effects: dict[Measure, Estimate]
    label: Label | None


def run(request: Request, _: Progress) -> Conversion:
    given, notes = Estimate(request.value), []
    if request.low is not None and request.high is not None:
        given = Estimate(request.value, request.low, request.high)
    else:
        notes.append("No limits were given, so there are no intervals.")
    if request.measure in ("eta_squared", "f"):
        notes.append("η² and f have no direction, so the effect is shown as positive.")
    effects = convert(request.measure, given)
    written = {
        key: f"{symbol} = {write(effects[key].value)}" for key, (symbol, write) in SYMBOLS.items()
    }
    start = written.pop(request.measure)
    return Conversion(
        summary=(
            f"With two groups of equal size, {start} corresponds to {', '.join(written.values())}."
        ),
        notes=[ASSUMPTION, *notes],
        effects=effects,
        label=label(effects["d"], "d", request.scale),
    )
