"""Seeded tables to time things on."""

from pathlib import Path

import numpy as np
import pandas as pd


def study(rows: int) -> pd.DataFrame:
    """Ten columns: two factors, an outcome and seven measurements, as a lab might record them."""
    random = np.random.default_rng(rows)
    index = np.arange(rows)
    arm, dose = index % 2, index // 2 % 3
    measurements = {
        name: random.normal(10 + arm + dose / 2, 1 + arm).round(4) for name in "tuvwxzy"
    }
    return pd.DataFrame(
        {
            "arm": np.array(["Control", "Drug"])[arm],
            "dose": np.array(["None", "Low", "High"])[dose],
            "outcome": np.where(random.random(rows) < 0.4 + 0.2 * arm, "yes", "no"),
            **measurements,
        }
    )


def expression(columns: int, folder: Path) -> Path:
    """Forty samples of two classes, with one column a gene."""
    values = np.random.default_rng(columns).normal(10, 1, (40, columns)).round(3)
    frame = pd.DataFrame(values).add_prefix("gene ")
    frame.insert(0, "class", ["healthy", "ill"] * 20)
    frame.to_csv(path := folder / f"expression-{columns}.csv", index=False)
    return path


def saved(rows: int, extension: str, folder: Path) -> Path:
    path = folder / f"study-{rows}.{extension}"
    if not path.exists():
        frame = study(rows)
        if extension == "sav":
            import pyreadstat

            pyreadstat.write_sav(frame, path)
        elif extension == "dta":
            frame.to_stata(path, write_index=False)
        else:
            (frame.to_excel if extension == "xlsx" else frame.to_csv)(path, index=False)
    return path
