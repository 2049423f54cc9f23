"""Bytes to rows with line numbers, and the text of an answer to a label."""
