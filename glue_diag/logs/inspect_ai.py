"""Inspect AI: a .json or .eval file for each task."""

import io
import math
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import Any

from glue_diag.errors import counted, listing
from glue_diag.findings import Finding, notice, warning
from glue_diag.logs.documents import content_key, parse, read_document, written_by
from glue_diag.logs.inspect_summary import Summary
from glue_diag.logs.items import INSPECT, Answer, Attempt, Item, Record, TaskLog, lettered
from glue_diag.readers import limits
from glue_diag.readers.binary import unreadable_as
from glue_diag.readers.files import read_bytes, source_name

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SEVERAL_LETTERS = re.compile(r"[A-Z](?:,? ?[A-Z])+")
_MOST_BYTES = 32 << 30
"""Transcripts are long, and only one is in memory at a time."""
_KEPT = ("id", "epoch", "input", "choices", "target", "metadata", "scores", "invalidation")


def read(path: Path) -> list[TaskLog]:
    """The file's one log. It has no items if the run left no valid sample."""
    with written_by(INSPECT, path):
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK"
        log = _read_zip(path) if zipped else read_document(path)
        samples: dict[Any, dict[int, Record]] = defaultdict(dict)
        for sample in log.get("samples") or ():
            samples[sample["id"]][sample["epoch"]] = sample if zipped else _slim(sample)
        ids = sorted(samples, key=lambda id: (isinstance(id, str), id))
        epochs = {id: [samples[id][n] for n in sorted(samples[id])] for id in ids}
        every = [sample for each in epochs.values() for sample in each]
        invalid = [sample["id"] for sample in every if sample["invalidation"] is not None]
        numeric = {name for s in every for name, part in _parts(s) if _number(part) is not None}
        items = {id: _item(each, numeric) for id, each in epochs.items()}
        if len({item.content for item in items.values()}) < len(items) / 2:
            # The samples differ in an image or in a sandbox's files, which only their ids tell.
            for item in items.values():
                item.content = item.content, item.id
        spec, summary = log["eval"], Summary(log)
        started = datetime.fromisoformat(spec["created"]).timestamp() if "created" in spec else 0.0
        status = log.get("status", "success")
        task = TaskLog(
            INSPECT,
            source_name(path),
            spec["model"],
            spec["task"].rpartition("/")[2],
            list(items.values()) if len(invalid) < len(every) else [],
            expected=len(spec["dataset"].get("sample_ids") or ()) or None,
            available=spec["dataset"].get("samples"),
            main=summary.main,
            attempt=Attempt(spec.get("task_id", ""), started, status, invalidated=bool(invalid)),
        )
        if (most := max(map(len, epochs.values()), default=0)) > 1:
            _reduce(items, log, summary.reducer, set(invalid))
            task.findings.append(_epochs_notice(task.file, summary.reducer, most))
        if invalid:
            task.findings.append(_invalidated_warning(task.file, invalid))
        else:
            task.recorded = summary.figures()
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
    """A score as Inspect's `value_to_float` reads it; None where that would fall back on 0."""
    if isinstance(value, str):
        value = _GRADES.get(value, _WORDS.get(value.lower(), value))
    with suppress(TypeError, ValueError):
        return float(value) if math.isfinite(float(value)) else None
    return None


def _named(scorer: str, value: Any) -> Iterable[tuple[str, Any]]:
    """A score under its scorer's name, or each of its parts under `scorer:part`."""
    if isinstance(value, dict) and value:
        return [(f"{scorer}:{key}", part) for key, part in value.items()]
    return [(scorer, value)]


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
    scored: dict[str, list[tuple[float, str]]] = defaultdict(list)
    answers: dict[str, Answer] = {}
    for sample in epochs:
        if sample["invalidation"] is not None:
            continue
        for scorer, score in (sample["scores"] or {}).items():
            given = str(score.get("answer") or "")
            text = "; ".join(_spelt_out(given, choices)).strip() or sample["reply"].strip()
            for name, value in _values(scorer, score["value"], numeric):
                scored[name].append((value, text))
                answers.setdefault(name, Answer(text, lettered(given, choices)))
    for name, each in scored.items():
        if len(each) > 1:
            answers[name] = answers[name]._replace(epochs=each)
    return Item(
        str(first["id"]),
        # Ids may be positions after a shuffle, and the choices may be shuffled too.
        content_key([first["input"], sorted(choices), sorted(wanted)]),
        first["input"],
        choices,
        lettered(targets[0], choices) if len(targets) == 1 else None,
        "; ".join(wanted),
        first["metadata"] or {},
        {name: fmean(value for value, _ in each) for name, each in scored.items()},
        answers,
        reply=first["reply"] if len(epochs) == 1 else None,
    )


def _reduce(
    items: Mapping[Any, Item], log: Record, reducer: str | None, invalid: Collection[Any]
) -> None:
    """Give each item the one score that the reducer made of its epochs, in place of their mean.

    That score counts invalidated epochs too. Only a mean can be taken again without them.
    """
    for reduction in log.get("reductions") or ():
        for sample in reduction["samples"] if reduction.get("reducer") == reducer else ():
            item = items.get(sample["sample_id"])
            if item and sample["sample_id"] not in invalid:
                item.values |= _values(reduction["scorer"], sample["value"], item.values)
    if reducer not in (None, "mean"):
        for id in invalid:
            items[id].values.clear()


def _epochs_notice(file: str, reducer: str | None, epochs: int) -> Finding:
    message = (
        f"{file}: each item counts once, with the {reducer or 'mean'} of its {epochs} epochs. "
        "Examples show the answer of an epoch that is right or wrong as the item is."
    )
    return notice("epochs", message)


def _invalidated_warning(file: str, ids: Sequence[Any]) -> Finding:
    message = (
        f"{file}: the scores leave out {counted(len(ids), 'invalidated sample')} (id "
        f"{listing(dict.fromkeys(ids), 5)}), which {INSPECT}'s own figure may still count. "
        "`inspect eval-retry` runs them again."
    )
    return warning("invalidated", message)
