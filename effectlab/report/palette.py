"""The colours of figures. The series are Okabe and Ito's, which colour-blind readers tell apart."""

from dataclasses import dataclass
from typing import Literal

# A number is the position in the series; a name is a role.
Colour = int | Literal["ink", "muted", "accent", "above", "below", "paper"]


@dataclass(frozen=True)
class Palette:
    paper: str
    ink: str
    muted: str
    grid: str
    accent: str
    series: tuple[str, ...]

    def __getitem__(self, colour: Colour) -> str:
        if isinstance(colour, int):
            return self.series[colour % len(self.series)]
        roles = {"above": self.series[0], "below": self.series[3]}
        return roles.get(colour) or str(getattr(self, colour))


LIGHT = Palette(
    paper="#ffffff",
    ink="#1b2430",
    muted="#5d6878",
    grid="#e8ebf0",
    accent="#1f5fd1",
    series=("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#6b7280"),
)
DARK = Palette(
    paper="#1c2129",
    ink="#e7ebf1",
    muted="#9ba6b6",
    grid="#2c333e",
    accent="#79aaff",
    series=("#56b4e9", "#e69f00", "#2fc79a", "#f0803c", "#dd92bc", "#f0e442", "#aab2bf"),
)
GREY = Palette(
    paper="#ffffff",
    ink="#000000",
    muted="#666666",
    grid="#ebebeb",
    accent="#222222",
    series=("#222222", "#9a9a9a", "#5a5a5a", "#c4c4c4"),
)
