"""A model and its options, checked against each suite and made ready to answer it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from glue_diag import progress
from glue_diag.errors import GlueDiagError, listing, option
from glue_diag.findings import Finding
from glue_diag.predict.batches import BATCH_SIZE
from glue_diag.predict.checkpoint import LOADING, Checkpoint, choose_device, quietly, require_extra
from glue_diag.predict.classes import answer_classes
from glue_diag.predict.classifier import Classifier
from glue_diag.predict.language_model import LanguageModel
from glue_diag.predict.prompts import check_template, choose_prompt
from glue_diag.predict.scorer import Scorer
from glue_diag.predict.words.endpoint import Endpoint
from glue_diag.predict.words.generator import Generator
from glue_diag.predict.words.replier import Asking, Replier, ReplySource
from glue_diag.readers.labels import TWO_WAY
from glue_diag.runs.label_orders import order_on
from glue_diag.runs.options import Order
from glue_diag.suites.suite import Suite

T = TypeVar("T")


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
    asking: Asking | None = None
    """For a model that answers in words, how to ask it."""


def scorers_for(
    setup: ModelSetup, suites: Sequence[Suite], checkpoint: Checkpoint | None = None
) -> list[Scorer]:
    """A scorer for each suite. Every suite is checked, and no weights are loaded yet.

    As in `score`, a label order or `two_way` that fits only some of the suites passes the rest by.
    A `checkpoint` that is open on `setup.device` stands in for the one that `setup` names.
    """
    asked = suites_as_asked(setup, suites)
    if checkpoint is None:
        checkpoint, device = open_checkpoint(setup)
    else:
        device = str(setup.device)
        _refuse_unused_prompt(setup, checkpoint)
    return _on_each(setup, asked, lambda own, suite: make_scorer(own, checkpoint, suite, device))


def answerers_for(
    setup: ModelSetup, suites: Sequence[Suite], prompts: Sequence[str | None]
) -> list[list[Scorer | Replier]]:
    """For each prompt, the model on each suite. All are checked, and share one model."""
    setups = [replace(setup, prompt=prompt) for prompt in prompts]
    for each in setups:
        asked = suites_as_asked(each, suites)
    make = _maker(setups[0])
    return [_on_each(each, asked, make) for each in setups]


def _maker(setup: ModelSetup) -> Callable[[ModelSetup, Suite], Scorer | Replier]:
    """Open the model, and return what puts it to a suite."""
    asking = setup.asking
    source: ReplySource
    findings: Sequence[Finding] = ()
    if asking and asking.endpoint is not None:
        source = Endpoint(setup.model, asking)
    else:
        checkpoint, device = open_checkpoint(setup)
        if asking is None:
            return lambda own, suite: make_scorer(own, checkpoint, suite, device)
        source = Generator(checkpoint, device, asking.max_tokens, setup.batch_size)
        findings = checkpoint.findings

    def make_replier(own: ModelSetup, suite: Suite) -> Replier:
        classes = answer_classes(own.model, suite, own.labels)
        prompt = choose_prompt(own.prompt, roles_of(suite), classes)
        return Replier(source, classes, prompt, [*findings, *prompt.doubts(roles_of(suite))])

    return make_replier


def _on_each(
    setup: ModelSetup, suites: Sequence[Suite], make: Callable[[ModelSetup, Suite], T]
) -> list[T]:
    made = []
    for suite in suites:
        labels = order_on(suite, setup.labels, suites) if suite.labels else setup.labels
        with naming(suite, suites):
            made.append(make(replace(setup, labels=labels), suite))
    return made


def suites_as_asked(setup: ModelSetup, suites: Sequence[Suite]) -> list[Suite]:
    """The suites with the labels that the model is to give, after the checks that need no model."""
    if setup.batch_size < 1:
        raise GlueDiagError(f"{option('batch_size')} is {setup.batch_size}.", "Give 1 or more.")
    asked = []
    for suite in suites:
        roles = roles_of(suite)
        with naming(suite, suites):
            if setup.prompt is not None:
                check_template(setup.prompt, roles)
            asked.append(_two_way(suite, suites) if setup.two_way else suite)
    return asked


def open_checkpoint(setup: ModelSetup) -> tuple[Checkpoint, str]:
    """The model's config and tokenizer, and the device to run it on."""
    require_extra()
    progress.advance(LOADING, 0, None)
    with quietly():
        device = choose_device(setup.device)
        checkpoint = Checkpoint(setup.model, setup.revision, setup.trust_remote_code)
    progress.advance(LOADING, 1, 1)
    _refuse_unused_prompt(setup, checkpoint)
    return checkpoint, device


def _refuse_unused_prompt(setup: ModelSetup, checkpoint: Checkpoint) -> None:
    if checkpoint.kind == "classifier" and setup.prompt is not None:
        raise GlueDiagError(
            f"{setup.model} is a classifier, which takes no prompt.",
            f"Leave {option('prompt')} out.",
        )


def make_scorer(setup: ModelSetup, checkpoint: Checkpoint, suite: Suite, device: str) -> Scorer:
    scorer: Scorer
    if checkpoint.kind == "classifier":
        scorer = Classifier(checkpoint, suite, setup.labels, device)
    else:
        classes = answer_classes(setup.model, suite, setup.labels)
        prompt = choose_prompt(setup.prompt, roles_of(suite), classes)
        scorer = LanguageModel(checkpoint, classes, prompt, device)
        scorer.findings = [*prompt.doubts(roles_of(suite)), *scorer.findings]
    scorer.findings = [*checkpoint.findings, *scorer.findings]
    return scorer


def roles_of(suite: Suite) -> tuple[str, ...]:
    """The texts that a model is shown, in order."""
    for roles in (("premise", "hypothesis"), ("text",)):
        if all(role in suite.texts for role in roles):
            return roles
    raise GlueDiagError(
        f"The suite {suite.name} has {listing(f'only a {r}' for r in suite.texts) or 'no text'}, "
        "so no model can be run on it.",
        "Give it columns named premise and hypothesis, or one named text.",
    )


@contextmanager
def naming(suite: Suite, suites: Sequence[Suite]) -> Iterator[None]:
    """Among several suites, have an error say which one it is about."""
    try:
        yield
    except GlueDiagError as error:
        if len(suites) == 1:
            raise
        raise GlueDiagError(f"On the suite {suite.name}: {error.cause}", error.remedy) from error


def _two_way(suite: Suite, suites: Sequence[Suite]) -> Suite:
    if not suite.labels:
        return replace(suite, labels=TWO_WAY)
    return suite.two_way_among(suites)
