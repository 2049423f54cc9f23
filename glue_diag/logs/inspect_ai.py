"""Inspect AI: a .json or .eval file for each task."""

import io
import math
import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from glue_diag.errors import GlueDiagError
from glue_diag.findings import notice
from glue_diag.logs.documents import content_key, parse, read_document, written_by
from glue_diag.logs.items import INSPECT, Answer, Item, TaskLog, lettered
from glue_diag.readers import limits
from glue_diag.readers.binary import unreadable_as
from glue_diag.readers.files import read_bytes, source_name

Record = Mapping[str, Any]

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SEVERAL_LETTERS = re.compile(r"[A-Z](?:,? ?[A-Z])+")
_MOST_BYTES = 32 << 30
"""Transcripts are long, and only one is in memory at a time."""
_KEPT = ("id", "epoch", "input", "choices", "target", "metadata", "scores")


def read(path: Path) -> list[TaskLog]:
    with written_by(INSPECT, path):
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK"
        log = _read_zip(path) if zipped else read_document(path)
        epochs: dict[Any, dict[int, Record]] = defaultdict(dict)
        for sample in log.get("samples") or ():
            epochs[sample["id"]][sample["epoch"]] = sample if zipped else _slim(sample)
        if not epochs:
            raise GlueDiagError(
                f"{source_name(path)} holds no samples.",
                "Let the evaluation finish, and run it without --no-log-samples.",
            )
        spec = log["eval"]
        ids = sorted(epochs, key=lambda id: (isinstance(id, str), id))
        every = (sample for each in epochs.values() for sample in each.values())
        numeric = {name for s in every for name, part in _parts(s) if _number(part) is not None}
        items = {id: _item([epochs[id][n] for n in sorted(epochs[id])], numeric) for id in ids}
        if len({item.content for item in items.values()}) < len(items) / 2:
            # The samples differ in an image or in a sandbox's files, which only their ids tell.
            for item in items.values():
                item.content = item.content, item.id
        task = TaskLog(
            INSPECT,
            source_name(path),
            spec["model"],
            spec["task"].rpartition("/")[2],
            list(items.values()),
            expected=len(spec["dataset"].get("sample_ids") or ()) or None,
            available=spec["dataset"].get("samples"),
        )
        reducer = _reduce(task, items, log, max(map(len, epochs.values())))
        task.recorded = dict(_recorded(log, reducer))
        return [task]


def _read_zip(path: Path) -> Record:
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile

    source = source_name(path)
    with unreadable_as(source, "an .eval log"), zipfile.ZipFile(io.BytesIO(read_bytes(path))) as z:

        def member(name: str) -> Any:
            place = f"{source} ({name})"
            limits.enforce(place, "unpacked bytes", sizes[name], limits.UNPACKED_BYTES)
            return parse(place, z.read(name))

        # A sample that was run again is written again under its name, and the last one counts.
        sizes = {info.filename: info.file_size for info in z.infolist()}
        limits.enforce(source, "unpacked bytes", sum(sizes.values()), _MOST_BYTES)
        samples = (name for name in sizes if name.startswith("samples/") and name.endswith(".json"))
        return {
            **member("header.json" if "header.json" in sizes else "_journal/start.json"),
            "samples": [_slim(member(name)) for name in samples],
            "reductions": member("reductions.json") if "reductions.json" in sizes else None,
        }


def _slim(sample: Record) -> Record:
    """A sample without its transcript, which is most of a log."""
    attachments = sample.get("attachments") or {}

    def text(content: Any) -> str:
        if isinstance(content, list):
            return "\n".join(text(part.get("content") or part.get("text", "")) for part in content)
        return str(attachments.get(content.removeprefix("attachment://"), content))

    output = sample.get("output") or {}
    messages = [choice["message"] for choice in output.get("choices", ())[:1]]
    kept = {name: sample.get(name) for name in _KEPT}
    return kept | {"input": text(sample["input"]), "reply": text(messages)}


def _number(value: Any) -> float | None:
    """As Inspect's `value_to_float`, but for what it would count as 0 for want of a meaning."""
    if isinstance(value, str):
        value = _GRADES.get(value, _WORDS.get(value.lower(), value))
    with suppress(TypeError, ValueError):
        return float(value) if math.isfinite(float(value)) else None
    return None


def _named(scorer: str, value: Any) -> Iterable[tuple[str, Any]]:
    parts = {f"{scorer}:{k}": v for k, v in value.items()} if isinstance(value, dict) else {}
    return (parts or {scorer: value}).items()


def _parts(sample: Record) -> Iterator[tuple[str, Any]]:
    for scorer, score in (sample["scores"] or {}).items():
        yield from _named(scorer, score["value"])


def _values(scorer: str, value: Any, numeric: Container[str]) -> Iterator[tuple[str, float]]:
    """A word among grades counts as 0, as it does in Inspect. NaN is a sample left unscored."""
    for name, part in _named(scorer, value):
        if name in numeric and ((number := _number(part)) is not None or isinstance(part, str)):
            yield name, number or 0.0


def _spelt_out(text: str, choices: Sequence[str]) -> list[str]:
    """The choices that letters such as B, AC or "A, C" stand for, or else the text."""
    marks = re.findall("[A-Z]", text) if _SEVERAL_LETTERS.fullmatch(text) else [text]
    found = [at for mark in marks if (at := lettered(mark, choices)) is not None]
    return [choices[at] for at in found] if len(found) == len(marks) else [text]


def _item(epochs: Sequence[Record], numeric: Container[str]) -> Item:
    first = epochs[0]
    choices = [str(choice) for choice in first["choices"] or ()]
    targets = first["target"] if isinstance(first["target"], list) else [first["target"]]
    wanted = [text for target in targets for text in _spelt_out(target, choices)]
    values: dict[str, list[float]] = defaultdict(list)
    answers: dict[str, Answer] = {}
    for sample in epochs:
        for scorer, score in (sample["scores"] or {}).items():
            given = str(score.get("answer") or "")
            text = "; ".join(_spelt_out(given, choices)).strip() or sample["reply"].strip()
            for name, value in _values(scorer, score["value"], numeric):
                values[name].append(value)
                answers.setdefault(name, Answer(text, lettered(given, choices)))
    return Item(
        str(first["id"]),
        # Ids may be positions after a shuffle, and the choices may be shuffled too.
        content_key([first["input"], sorted(choices), sorted(wanted)]),
        first["input"],
        choices,
        lettered(targets[0], choices) if len(targets) == 1 else None,
        "; ".join(wanted),
        first["metadata"] or {},
        {name: fmean(each) for name, each in values.items()},
        answers,
    )


def _reduce(task: TaskLog, items: Mapping[Any, Item], log: Record, epochs: int) -> str | None:
    """Give each item the one score that the log's first reducer made of its epochs."""
    reductions = log.get("reductions") or ()
    reducer: str | None = reductions[0].get("reducer") if reductions else None
    if epochs == 1:
        return reducer
    for reduction in reductions:
        for sample in reduction["samples"] if reduction.get("reducer") == reducer else ():
            if item := items.get(sample["sample_id"]):
                item.values |= _values(reduction["scorer"], sample["value"], item.values)
    message = (
        f"{task.file}: each item counts once, with the {reducer or 'mean'} of its {epochs} epochs. "
        "The answers shown are the first epoch's."
    )
    task.findings.append(notice("epochs", message))
    return reducer


def _recorded(log: Record, reducer: str | None) -> Iterator[tuple[str, float]]:
    for score in (log.get("results") or {}).get("scores", ()):
        name, scorer = score["name"], score.get("scorer", score["name"])
        means = [m["value"] for key, m in score["metrics"].items() if key in ("accuracy", "mean")]
        if means and score.get("reducer") in (None, reducer) and _number(means[0]) is not None:
            yield (scorer if name == scorer else f"{scorer}:{name}"), means[0]
