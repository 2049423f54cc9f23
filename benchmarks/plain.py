"""The script that users write: pandas and scikit-learn, with point scores only.

python benchmarks/plain.py SUITE PREDICTIONS...
"""

import csv
import sys

import pandas as pd
from sklearn.metrics import matthews_corrcoef

CATEGORIES = ("Lexical Semantics", "Predicate-Argument Structure", "Logic", "Knowledge")


def main(suite_file: str, *prediction_files: str) -> None:
    suite = pd.read_csv(suite_file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    slices = {"All": suite.index}
    for category in CATEGORIES:
        tags = suite.loc[suite[category] != "", category]
        slices[category] = tags.index
        tags = tags.str.split(";").explode()
        slices |= tags.groupby(tags).groups
    for file in prediction_files:
        answers = pd.read_csv(file, sep="\t", index_col="index")["prediction"]
        for name, rows in slices.items():
            score = matthews_corrcoef(suite.loc[rows, "Label"], answers.loc[rows])
            print(file, name, score, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
