"""The options of `predict` that take some reading: its prompts, and how to ask for replies."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from glue_diag.cli import output
from glue_diag.errors import GlueDiagError, listing, option, quoted, suggestion
from glue_diag.predict.prompts import DEFAULT_PROMPT, NAMED_PROMPTS
from glue_diag.predict.words.replier import CONCURRENCY, Asking
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import STDIN, expand_home, read_bytes

_OWN_FIELDS = {
    "model": "Name the model as the command's first argument.",
    "messages": "Give the message with --prompt.",
    "stream": "Leave it out: each reply is read whole.",
    "n": "Leave it out. For several samples, run again with another -o, and score them as seeds.",
}
_LIMIT_FIELDS = {"max_tokens", "max_completion_tokens"}


def prompts_from(arguments: Sequence[str]) -> dict[str, str | None]:
    """Each prompt under the name that its answers get: its own, or its file's."""
    prompts: dict[str, str | None] = {}
    for argument in dict.fromkeys(arguments):
        name = Path(argument).stem.lstrip(".") or "prompt"
        if name.casefold() in map(str.casefold, prompts):
            raise GlueDiagError(
                f"Two prompts are called {quoted(name)}, so their answers would share a file.",
                "Rename one prompt's file.",
            )
        prompts[name] = _template(argument)
    return prompts or {DEFAULT_PROMPT: None}


def _template(argument: str) -> str:
    path = expand_home(argument)
    is_file = argument == STDIN or (os.path.exists(path) and not os.path.isdir(path))  # noqa: PTH110, PTH112
    if not is_file and argument in NAMED_PROMPTS:
        return argument
    if not is_file and argument.isalpha():
        raise GlueDiagError(
            f"The prompt {quoted(argument)} is neither a file nor a built-in one.",
            f"{suggestion(argument, NAMED_PROMPTS)}The built-in ones are {listing(NAMED_PROMPTS)}.",
        )
    text, findings = to_utf8(argument, read_bytes(argument))
    output.findings(findings)
    return text.decode()


def asking_from(
    endpoint: str | None,
    *,
    generate: bool,
    concurrency: int | None,
    max_tokens: int | None,
    request_fields: Sequence[str],
    limit: int | None,
    submission: bool,
    local_options: Sequence[str],
) -> Asking | None:
    """How to ask for replies, or None if labels are scored. No option is ignored in silence."""
    served, in_words = endpoint is not None, endpoint is not None or generate
    for name, is_given, fits, needed in (
        ("concurrency", concurrency is not None, served, "--endpoint"),
        ("request_field", bool(request_fields), served, "--endpoint"),
        ("max_tokens", max_tokens is not None, in_words, "--endpoint or --generate"),
        ("limit", limit is not None, in_words, "--endpoint or --generate"),
    ):
        if is_given and not fits:
            raise GlueDiagError(
                f"{option(name)} has a use only with {needed}.", f"Add {needed}, or leave it out."
            )
    if served and local_options:
        raise GlueDiagError(
            f"{option(local_options[0])} is for a local model, and this one is served.",
            "Leave it out. --concurrency and --request-field set how a server is asked.",
        )
    if in_words and submission:
        raise GlueDiagError(
            "--submission would throw the model's replies away.",
            "Leave it out. For GLUE's server, copy the file's first two columns.",
        )
    if not in_words:
        return None
    fields = dict(map(_request_field, request_fields))
    if max_tokens is not None and (twice := _LIMIT_FIELDS.intersection(fields)):
        raise GlueDiagError(
            f"Both --max-tokens and the field {min(twice)} set the limit on tokens.", "Keep one."
        )
    return Asking(endpoint, concurrency or CONCURRENCY, max_tokens, fields, limit)


def _request_field(argument: str) -> tuple[str, Any]:
    """NAME=VALUE, whose value is JSON or else text. Errors never quote it, as it may be secret.

    >>> [_request_field(text) for text in ("seed=1", "effort=low", 'stop=["."]')]
    [('seed', 1), ('effort', 'low'), ('stop', ['.'])]
    """
    name, equals, value = (part.strip() for part in argument.partition("="))
    if not equals or not name.replace("-", "_").isidentifier():
        raise GlueDiagError(
            "A --request-field is not written as NAME=VALUE.",
            "Write it as in temperature=0, or with JSON for a field that has fields of its own: "
            """'chat_template_kwargs={"enable_thinking": false}'""",
        )
    if name in _OWN_FIELDS:
        raise GlueDiagError(f"--request-field cannot set {name}.", _OWN_FIELDS[name])
    try:
        return name, orjson.loads(value)
    except ValueError:
        # As text, Python's False would mean true to many servers.
        if value.startswith(("{", "[")) or value in ("True", "False", "None"):
            raise GlueDiagError(
                f"The value of the request field {name} is not JSON.",
                "Write true, false and null in lower case, and put text in double quotes.",
            ) from None
        return name, value
