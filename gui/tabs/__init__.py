"""The five tabs. Each is a module here with a class `Tab`, loaded when it is first needed."""

TITLES = {
    "effect": "Effect size",
    "anova": "ANOVA",
    "contingency": "Contingency table",
    "power": "Power planner",
    "experiment": "Experiment",
}
