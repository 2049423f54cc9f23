"""Predictions aligned to a suite, and the checks that catch broken ones."""
