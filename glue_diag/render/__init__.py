"""An Analysis as text, tables, pages and figures. Nothing here computes a statistic."""
