"""Benchmark scores, checks and leaderboards, in each output format."""
