"""The report's tables, for the page, for LaTeX and as CSV."""
