"""HELM: a folder for each run, with the scores in one file and the text in another."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from glue_diag.errors import GlueDiagError, listing, option, quoted
from glue_diag.findings import notice
from glue_diag.logs.documents import content_key, read_document, written_by
from glue_diag.logs.items import HELM, Answer, Item, Record, TaskLog
from glue_diag.readers.files import source_name
from glue_diag.suites.manifest import read_annotation

_NOT_SCORES = re.compile(
    r"(num|finish_reason|training|inference)_.*|batch_size|prompt_truncated|max_prob|logprob|"
    r"predicted_index|edit_similarity|longest_common_prefix_length|absolute_value_difference|"
    r"(.*_)?(toxic|toxicity|perplexity|bits_per|distance|error_rate|wer|mer|cer)(_.*)?"
)
"""The statistics that are bookkeeping, or are better when they are lower."""


def read(path: Path, split: str | None) -> list[TaskLog]:
    """A log for each trial. Perturbed copies of an instance are not the benchmark's items."""
    with written_by(HELM, path):
        stats = _by_instance(read_document(path))
        source, spec = source_name(path), _beside(path, "run_spec.json", {})
        sizes = Counter(part for part, _ in {(part, id) for part, _, id in stats})
        chosen = split or ("test" if "test" in sizes else max(sizes, key=sizes.__getitem__))
        if chosen not in sizes:
            raise GlueDiagError(
                f"{source} has no split {quoted(chosen)}.", f"It has {listing(sorted(sizes))}."
            )
        states: dict[tuple[int, str], Record] = {}
        for state in _beside(path, "scenario_state.json", {}).get("request_states", ()):
            if state["instance"]["split"] == chosen and not state["instance"].get("perturbation"):
                states.setdefault((state["train_trial_index"], state["instance"]["id"]), state)
        trials: dict[int, list[Item]] = defaultdict(list)
        for (part, trial, id), values in stats.items():
            if part == chosen:
                trials[trial].append(_item(id, values, states.get((trial, id)), spec))
        model = spec.get("adapter_spec", {}).get("model", "")
        main = _main_metrics(path, spec)
        logs = [
            TaskLog(HELM, source, model, _task(spec), items, trial, main=main)
            for trial, items in sorted(trials.items())
        ]
        if len(logs) == 1:
            logs[0].recorded = {
                stat["name"]["name"]: stat["mean"]
                for stat in _beside(path, "stats.json", [])
                if _is_plain(stat)
                and stat["name"].get("split") == chosen
                and not stat["name"].get("sub_split")
            }
        if len(sizes) > 1 and not split:
            others = listing(sorted(sizes.keys() - {chosen}))
            message = (
                f"HELM's {chosen} split is scored, without {others}; {option('split')} picks "
                "another."
            )
            logs[0].findings.append(notice("split", message))
        return logs


def _beside(path: Path, name: str, default: Any) -> Any:
    return read_document(path.with_name(name)) if path.with_name(name).is_file() else default


def _main_metrics(path: Path, spec: Record) -> list[str]:
    """The scenario's main metric, by the schema that helm-summarize wrote or else by our table."""
    groups = [*spec.get("groups", ()), spec.get("name", "").partition(":")[0]]
    summarized = _summarized(path.absolute().parent.parent / "schema.json")
    names = [summarized[group] for group in groups if group in summarized]
    listed = read_annotation("helm.toml")
    return names + [name for group in groups for name in listed if group in listed[name]]


def _summarized(schema: Path) -> dict[str, str]:
    """The main metric of each run group. A file of this name need not be HELM's."""
    try:
        groups = read_document(schema)["run_groups"]
        named = {g["name"]: (g.get("environment") or {}).get("main_name") for g in groups}
    except (GlueDiagError, LookupError, TypeError):
        return {}
    return {group: name for group, name in named.items() if name}


def _arguments(spec: Record) -> Record:
    """The scenario's arguments. Only the run's name says which set a `commonsense` run is on."""
    named = re.findall(r"[:,](dataset)=([^,]*)", spec.get("name", ""))
    return spec.get("scenario_spec", {}).get("args") or dict(named)


def _task(spec: Record) -> str:
    """The scenario with its arguments. The rest of a run's name is about the model."""
    details = ",".join(f"{key}={value}" for key, value in sorted(_arguments(spec).items()))
    scenario: str = spec.get("name", "").partition(":")[0]
    return f"{scenario}:{details}" if details else scenario


def _is_plain(stat: Record) -> bool:
    """Whether a statistic has a value, and is not of perturbed copies."""
    name = stat["name"]
    return bool(stat.get("count")) and math.isfinite(stat["mean"]) and not name.get("perturbation")


def _by_instance(entries: list[Record]) -> dict[tuple[str, int, str], dict[str, float]]:
    """The statistics of each split, trial and instance, which has an entry per metric class."""
    stats: dict[tuple[str, int, str], dict[str, float]] = defaultdict(dict)
    for entry in entries:
        for stat in () if entry.get("perturbation") else entry["stats"]:
            if _is_plain(stat):
                key = stat["name"]["split"], entry["train_trial_index"], entry["instance_id"]
                stats[key][stat["name"]["name"]] = stat["mean"]
    return stats


def _reply(state: Record) -> str:
    """The likeliest completion, or the choice that HELM takes it for."""
    completions = (state.get("result") or {}).get("completions")
    # A request for one reference has the prompt's own continuation, and no answer.
    if not completions or state.get("reference_index") is not None:
        return ""
    reply = max(completions, key=lambda each: each.get("logprob", 0))["text"].strip()
    return str((state.get("output_mapping") or {}).get(reply, reply))


def _item(id: str, stats: Mapping[str, float], state: Record | None, spec: Record) -> Item:
    values = {name: value for name, value in stats.items() if not _NOT_SCORES.fullmatch(name)}
    if state is None:
        # Every scenario numbers its instances from id0.
        answers = dict.fromkeys(values, Answer(""))
        return Item(id, (_task(spec), id), "", (), None, "", _arguments(spec), values, answers)
    instance = state["instance"]
    references = [reference["output"]["text"] for reference in instance["references"]]
    right = [at for at, r in enumerate(instance["references"]) if "correct" in r["tags"]]
    choices = references if len(right) < len(references) else []
    picked = stats.get("predicted_index")
    reply = _reply(state) if picked is None else references[int(picked)]
    answer = Answer(reply, choices.index(reply) if reply in choices else None)
    question = instance["input"]["text"]
    extra = {"sub_split": instance["sub_split"]} if instance.get("sub_split") else {}
    return Item(
        id,
        content_key([question, sorted(references)]),
        question,
        choices,
        right[0] if choices and len(right) == 1 else None,
        "; ".join(references[at] for at in right),
        {**_arguments(spec), **extra, **(instance.get("extra_data") or {})},
        values,
        dict.fromkeys(values, answer),
    )
