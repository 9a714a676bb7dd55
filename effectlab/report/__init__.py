"""The report model, number formats, figures and exporters."""
