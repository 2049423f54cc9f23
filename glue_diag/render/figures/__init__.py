"""Figures for papers. Only `kinds`, `request` and `standard` import without matplotlib."""
