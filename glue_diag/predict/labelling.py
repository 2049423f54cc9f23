"""Running a model on a suite, from its name to its answers."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from glue_diag import progress
from glue_diag.errors import GlueDiagError, counted, listing
from glue_diag.findings import Finding, notice, warning, warnings_among
from glue_diag.predict.batches import BATCH_SIZE, Batch, score_rows
from glue_diag.predict.journal import Journal
from glue_diag.predict.model_setup import ModelSetup, roles_of, scorers_for
from glue_diag.predict.scorer import Answerer, Encoded, Example, Scorer
from glue_diag.runs.label_orders import as_order
from glue_diag.runs.options import Labels
from glue_diag.stats.arrays import Floats
from glue_diag.suites.load import SuiteSource, load_suite
from glue_diag.suites.suite import Suite
from glue_diag.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Tokenized:
    """A suite's examples as a scorer's tokens, and the time that making them took."""

    scorer: Scorer
    suite: Suite
    encoded: Sequence[Encoded]
    seconds: float


@dataclass(frozen=True, eq=False)
class Labelled:
    """A model's answers, in the suite's order."""

    ids: Sequence[str]
    answers: Sequence[str]
    probabilities: dict[str, Floats]
    """Each label's probabilities, under the name of its column."""
    record: dict[str, Any]
    """How the answers were made: the sidecar's content."""
    findings: tuple[Finding, ...]


def predict_labels(
    model: str | os.PathLike[str],
    suite: SuiteSource = "glue",
    *,
    labels: Labels = None,
    prompt: str | None = None,
    two_way: bool = False,
    revision: str | None = None,
    device: str | None = None,
    batch_size: int = BATCH_SIZE,
    trust_remote_code: bool = False,
) -> "pd.DataFrame":
    """Run a Hugging Face model, by name or from a folder, on a suite. Needs the `models` extra.

    The result has the columns `index`, `prediction` and `p_<label>`, and can be given to
    `analyze`. Its `attrs` say how it was made, with the number of `truncated` inputs.

    The keywords are options of `glue-diag predict`, but `prompt` is the text or the name of
    a built-in prompt, not a file. Bad input raises GlueDiagError.
    """
    import pandas as pd

    order = as_order(labels)
    setup = ModelSetup(
        os.fspath(model), order, prompt, two_way, revision, device, batch_size, trust_remote_code
    )
    done = run_model(setup, load_suite(suite))
    frame = pd.DataFrame({"index": done.ids, "prediction": done.answers, **done.probabilities})
    frame.attrs.update(done.record)
    return frame


def run_model(setup: ModelSetup, suite: Suite, journal: Path | None = None) -> Labelled:
    """With a `journal`, keep each batch there, and take up those that it already holds."""
    (scorer,) = scorers_for(setup, [suite])
    scorer.load()
    return label_suite(tokenize(scorer, suite), setup.batch_size, journal)


def identity_of(model: Answerer, suite: Suite) -> dict[str, Any]:
    """What decides a run's answers. Work is taken up or kept only where this is unchanged."""
    classes = model.classes
    return model.details | {
        "classes": dict(zip(classes.names, classes.meanings, strict=True)),
        "suite": {"name": suite.name, "hash": suite.fingerprint, "n": len(suite)},
    }


def examples_in(suite: Suite) -> list[Example]:
    roles = roles_of(suite)
    return [{role: suite.texts[role][row] for role in roles} for row in range(len(suite))]


def tokenize(scorer: Scorer, suite: Suite) -> Tokenized:
    start = time.perf_counter()
    encoded = scorer.encode(examples_in(suite))
    if empty := [name for name, item in zip(suite.ids, encoded, strict=True) if not item.length]:
        raise GlueDiagError(
            f"{suite.source} gives the model no token to read for {counted(len(empty), 'example')}."
            f" The ids: {listing(empty)}.",
            "Fill in the text, or remove the row.",
        )
    return Tokenized(scorer, suite, encoded, time.perf_counter() - start)


def label_suite(
    tokenized: Tokenized,
    batch_size: int,
    journal_path: Path | None = None,
    *,
    rows_before: int = 0,
    rows_after: int = 0,
) -> Labelled:
    """Score the suite. Other suites' rows, before and after it, count in the progress reports."""
    scorer, suite, encoded = tokenized.scorer, tokenized.suite, tokenized.encoded
    classes, identity = scorer.classes, identity_of(scorer, suite)
    parse = partial(Batch.from_json, suite_rows=len(suite), classes=len(classes.names))
    journal = journal_path and Journal(journal_path, identity | {"tokens": _hash(encoded)}, parse)
    batches = list(journal.entries) if journal else []
    resumed = {row for batch in batches for row in batch.rows}
    done, total = rows_before + len(resumed), rows_before + len(suite) + rows_after
    progress.advance("Predicting", done, total)
    for batch in score_rows(scorer, encoded, suite.ids, resumed, batch_size):
        batches.append(batch)
        if journal:
            journal.add(batch)
        done += len(batch.rows)
        progress.advance("Predicting", done, total)

    scores = np.empty((len(suite), len(classes.names)))
    for batch in batches:
        scores[batch.rows] = batch.scores
    answers, probabilities = classes.decide(scores)
    cut = [name for name, item in zip(suite.ids, encoded, strict=True) if item.truncated]
    findings = (*scorer.findings, *_findings(len(resumed), cut, scorer.limit))
    seconds = tokenized.seconds + sum(batch.seconds for batch in batches)
    record = {
        "format_version": FORMAT_VERSION,
        **identity,
        "truncated": len(cut),
        "device": scorer.device,
        "batch_size": batch_size,
        "examples_per_second": len(suite) / seconds,
        "versions": {"glue-diag": __version__, **scorer.versions},
        "warnings": [found.message for found in warnings_among(findings)],
    }
    columns = {f"p_{label}": probabilities[:, i] for i, label in enumerate(classes.columns)}
    return Labelled(suite.ids, answers, columns, record, findings)


def _hash(encoded: Sequence[Encoded]) -> str:
    """A hash of the tokens, which shows a changed tokenizer where the revision would not."""
    digest = hashlib.sha256()
    for item in encoded:
        digest.update(json.dumps(item.tokens).encode())
    return digest.hexdigest()


def _findings(resumed: int, cut: Sequence[str], limit: int | None) -> list[Finding]:
    findings = []
    if resumed:
        message = f"Took {counted(resumed, 'answer')} from an interrupted run."
        findings.append(notice("resumed", message))
    if cut:
        message = (
            f"Shortened {counted(len(cut), 'example')} to fit the model's {limit:,} tokens, so it "
            f"did not see the whole text. The ids: {listing(cut)}."
        )
        findings.append(warning("truncated", message))
    return findings
