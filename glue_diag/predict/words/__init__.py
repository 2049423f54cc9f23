"""Models that answer in words: served behind an API, or generating locally."""
