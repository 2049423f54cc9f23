"""Self-contained pages: templates, style sheets and scripts, joined into one file."""
