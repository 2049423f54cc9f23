"""Running a model on a suite, from its name to its answers."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from glue_diag import progress
from glue_diag.errors import GlueDiagError, counted, listing, option
from glue_diag.findings import Finding, notice, warning, warnings_among
from glue_diag.predict.batches import BATCH_SIZE, score_rows
from glue_diag.predict.checkpoint import Checkpoint, choose_device, quietly, require_extra
from glue_diag.predict.classes import answer_classes
from glue_diag.predict.classifier import Classifier
from glue_diag.predict.journal import Journal
from glue_diag.predict.language_model import LanguageModel
from glue_diag.predict.prompts import check_template, choose_prompt
from glue_diag.predict.scorer import Encoded, Scorer
from glue_diag.readers.labels import TWO_WAY
from glue_diag.runs.label_orders import as_order
from glue_diag.runs.options import Labels, Order
from glue_diag.stats.arrays import Floats
from glue_diag.suites.load import SuiteSource, load_suite
from glue_diag.suites.suite import Suite
from glue_diag.version import __version__

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelSetup:
    """A model, and how to run it."""

    model: str
    labels: Order | None = None
    prompt: str | None = None
    two_way: bool = False
    revision: str | None = None
    device: str | None = None
    batch_size: int = BATCH_SIZE
    trust_remote_code: bool = False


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

    The keywords are the options of `glue-diag predict`, but `prompt` is the text, not a file.
    Bad input raises GlueDiagError.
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
    roles = _roles(suite)
    if setup.batch_size < 1:
        raise GlueDiagError(f"{option('batch_size')} is {setup.batch_size}.", "Give 1 or more.")
    if setup.prompt is not None:
        check_template(setup.prompt, roles)
    asked = suite
    if setup.two_way:
        asked = suite.two_way() if suite.labels else replace(suite, labels=TWO_WAY)
    return label_suite(load_scorer(setup, asked), suite, setup.batch_size, journal)


def load_scorer(setup: ModelSetup, suite: Suite) -> Scorer:
    require_extra()
    progress.advance("Loading the model", 0, None)
    scorer: Scorer
    with quietly():
        device = choose_device(setup.device)
        checkpoint = Checkpoint(setup.model, setup.revision, setup.trust_remote_code)
        if checkpoint.kind != "classifier":
            classes = answer_classes(setup.model, suite, setup.labels)
            prompt = choose_prompt(setup.prompt, _roles(suite), classes)
            scorer = LanguageModel(checkpoint, classes, prompt, device)
            scorer.findings = prompt.doubts(_roles(suite))
        elif setup.prompt is None:
            scorer = Classifier(checkpoint, suite, setup.labels, device)
        else:
            raise GlueDiagError(
                f"{setup.model} is a classifier, which takes no prompt.",
                f"Leave {option('prompt')} out.",
            )
    progress.advance("Loading the model", 1, 1)
    return scorer


def label_suite(
    scorer: Scorer, suite: Suite, batch_size: int, journal_path: Path | None = None
) -> Labelled:
    start, roles, classes = time.perf_counter(), _roles(suite), scorer.classes
    examples = [{role: suite.texts[role][row] for role in roles} for row in range(len(suite))]
    encoded = scorer.encode(examples)
    encoding_seconds = time.perf_counter() - start
    if empty := [name for name, item in zip(suite.ids, encoded, strict=True) if not item.length]:
        raise GlueDiagError(
            f"{suite.source} gives the model no token to read for {counted(len(empty), 'example')}."
            f" The ids: {listing(empty)}.",
            "Fill in the text, or remove the row.",
        )
    identity = scorer.details | {
        "classes": dict(zip(classes.names, classes.meanings, strict=True)),
        "suite": {"name": suite.name, "hash": suite.fingerprint, "n": len(suite)},
    }
    journal = journal_path and Journal(
        journal_path, identity | {"tokens": _hash(encoded)}, len(suite), len(classes.names)
    )
    batches = list(journal.batches) if journal else []
    resumed = {row for batch in batches for row in batch.rows}
    for batch in score_rows(scorer, encoded, suite.ids, resumed, batch_size):
        batches.append(batch)
        if journal:
            journal.add(batch)

    scores = np.empty((len(suite), len(classes.names)))
    for batch in batches:
        scores[batch.rows] = batch.scores
    answers, probabilities = classes.decide(scores)
    cut = [name for name, item in zip(suite.ids, encoded, strict=True) if item.truncated]
    findings = (*scorer.findings, *_findings(len(resumed), cut, scorer.limit))
    seconds = encoding_seconds + sum(batch.seconds for batch in batches)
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


def _roles(suite: Suite) -> tuple[str, ...]:
    """The texts that a model is shown, in order."""
    for roles in (("premise", "hypothesis"), ("text",)):
        if all(role in suite.texts for role in roles):
            return roles
    raise GlueDiagError(
        f"The suite {suite.name} has {listing(f'only a {r}' for r in suite.texts) or 'no text'}, "
        "so no model can be run on it.",
        "Give it columns named premise and hypothesis, or one named text.",
    )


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
