"""Files and pastes to a table; wide and long tables to groups."""

EXTENSIONS = [
    "csv",
    "tsv",
    "txt",
    "dat",
    "xlsx",
    "xlsm",
    "xlsb",
    "xls",
    "ods",
    "sav",
    "zsav",
    "dta",
]
