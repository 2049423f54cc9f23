"""Tables and text for a paper, which pdflatex sets with booktabs alone."""
