"""Metrics, intervals and tests: arrays in, arrays out. docs/methods.md has the formulas."""
