"""`python -m glue_diag`, for where the `glue-diag` command is not on the path."""

from glue_diag.cli import main

if __name__ == "__main__":
    main()
