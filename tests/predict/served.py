"""A small suite, and a served model that knows its gold labels."""

import csv
import json
import re
from pathlib import Path

import pytest
from chat_server import ChatServer, completion

from made import LABELS, write_rows

ROWS = 12
KEY = "sk-test-0123456789abcdef"


def number_in(request):
    return int(re.search(r"Hypothesis (\d+)\.", request.message)[1])


def right(request):
    return completion(f"I read both.\nAnswer: **{LABELS[number_in(request) % 3]}**")


def write_suite(name="own.tsv", rows=ROWS):
    """Rows in families of two."""
    cells = [
        [f"r{n}", f"Premise {n // 2}.", f"Hypothesis {n}.", LABELS[n % 3]] for n in range(rows)
    ]
    write_rows(Path(name), ["id", "premise", "hypothesis", "label"], cells)


def rows_of(path="out.tsv"):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return {row["index"]: row for row in csv.DictReader(file, delimiter="\t")}


def sidecar(path="out.tsv"):
    return json.loads(Path(f"{path}.json").read_text())


def asked(server):
    return sorted(map(number_in, server.requests))


@pytest.fixture
def server(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    write_suite()
    with ChatServer(right) as running:
        yield running


@pytest.fixture
def predict(run, server):
    def invoke(*more, url=None, out="out.tsv", model="m"):
        words = ["--endpoint", url or server.url, "--suite", "own.tsv", "-o", out]
        return run("predict", model, *words, *more)

    return invoke


@pytest.fixture
def score(run):
    def invoke(*more, path="out.tsv"):
        words = ["--suite", "own.tsv", "--metric", "accuracy", "--resamples", 100]
        return run("score", path, *words, "--format", "json", *more)

    return invoke
