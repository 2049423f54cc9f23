"""lighteval: a Parquet file of details for each task, and the run's totals in another folder."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from glue_diag.errors import GlueDiagError, counted, option, quoted
from glue_diag.findings import notice
from glue_diag.logs import lighteval_files
from glue_diag.logs.documents import content_key, parse_document, written_by
from glue_diag.logs.items import LIGHTEVAL, STAMP, Item, Record, TaskLog, is_score
from glue_diag.logs.lighteval_answers import answers_of
from glue_diag.logs.lighteval_details import Detail, read_details
from glue_diag.readers.files import source_name

_NOT_SCORES = re.compile(
    r"(.*_)?(ppl|perplexity|bits_per_byte|ter|edit_distance|edit_similarity|"
    r"longest_common_prefix_length)"
)
"""The metrics that are better when lower, or are no mean, for details without their totals."""
_OF_THE_REPLY = ("extracted_predictions", "extracted_golds")
_NORMALIZED = re.compile(r"(\w+):logprob_normalization=LogProb\w+\(name='(\w+)'[^()]*\)")
_ADDRESS = re.compile(r"<(?:function )?([^\s<>]*(?:<\w+>[^\s<>]*)*)(?: object)? at 0x\w+>")
_LAST_QUESTION = re.compile(r"(?:.*\n)?Q: ([^\n]+)\nA:", re.S)


class Reader:
    """Reads the details files under one path, and each run's totals only once."""

    def __init__(self) -> None:
        self._totals: dict[tuple[Path, str], Record] = {}
        self._written: dict[tuple[Path, str], str] = {}

    def read(self, path: Path) -> list[TaskLog]:
        """A log for each seed of the few-shot examples."""
        with written_by(LIGHTEVAL, path):
            totals = self._totals_of(path)
            details = list(read_details(path))
            if not details:
                raise GlueDiagError(
                    f"{source_name(path)} is empty.", "Let the harness finish, or remove the file."
                )
            written = _written_task(path, details[0], totals)
            self._require_one_form(path, written)
            return _logs(path, written, details, totals)

    def _totals_of(self, details: Path) -> Record:
        run = details.parent, "".join(STAMP.findall(details.name))
        if run not in self._totals:
            path = lighteval_files.results_of(details)
            self._totals[run] = _read_totals(path) if path else {}
        return self._totals[run]

    def _require_one_form(self, path: Path, written: str) -> None:
        task = lighteval_files.plain_task(written)
        if (other := self._written.setdefault((path.parent, task), written)) != written:
            raise GlueDiagError(
                f"{source_name(path.parent)} has the task {quoted(task)} twice: as {quoted(other)} "
                f"and as {quoted(written)}.",
                f"Choose one, as in {option('task', written=quoted(written))}, or give their two "
                "files to compare them.",
            )


def _read_totals(path: Path) -> Record:
    with written_by(LIGHTEVAL, path), lighteval_files.opened(path) as file:
        return dict(parse_document(source_name(path), file.read()))


def _written_task(path: Path, first: Detail, totals: Record) -> str:
    """The task as the totals name it, with its suite and its number of shots."""
    if names := lighteval_files.task_names(path):
        return names[-1]
    if first.task or not (match := lighteval_files.DETAILS_NAME.fullmatch(path.name)):
        return first.task
    alike = (key for key in totals.get("results", ()) if re.sub("[|:]", "_", key) == match[1])
    return next(alike, source_name(match[1]))


def _logs(path: Path, written: str, details: Sequence[Detail], totals: Record) -> list[TaskLog]:
    task, general = lighteval_files.plain_task(written), totals.get("config_general", {})
    configs = totals.get("config_tasks", {})
    config = configs.get(written) or configs.get(written.rpartition("|")[0]) or {}
    logged = dict.fromkeys(name for detail in details for name in detail.metrics)
    figures = totals.get("results", {}).get(written, {})
    names = _metric_names(logged)
    log = TaskLog(
        LIGHTEVAL,
        source_name(path),
        general.get("model_name") or lighteval_files.model_in_path(path),
        task,
        _items(task, details, names, _scores_among(logged, config)),
        group=task.partition(":")[0] if ":" in task else None,
        recorded={names[name]: figures[name] for name in logged if is_score(figures.get(name))},
    )
    limit = general.get("max_samples")
    # Since 0.11 the sizes are -1.
    if (config.get("effective_num_docs") or 0) > 0:
        log.expected, log.available = config["effective_num_docs"], config["original_num_docs"]
    elif limit and len(log.items) == limit:
        message = (
            f"{source_name(path.parent)}: the harness was limited to {counted(limit, 'item')} of "
            "each task."
        )
        log.findings.append(notice("limited-run", message))
    return _by_seed(log, general.get("num_fewshot_seeds") or 1)


def _by_seed(log: TaskLog, seeds: int) -> list[TaskLog]:
    """Until 0.10, a task is run again for each seed, into one file and one figure."""
    if not log.expected or seeds < 2 or len(log.items) != seeds * log.expected:
        return [log]
    passes = (
        log.items[start : start + log.expected] for start in range(0, len(log.items), log.expected)
    )
    return [replace(log, items=items, trial=n, recorded={}) for n, items in enumerate(passes)]


def _metric_names(logged: Collection[str]) -> dict[str, str]:
    """Our name for each metric. lighteval's may print its settings, with commas and addresses.

    >>> [*_metric_names(["em:normalize_gold=<function lower at 0x7f3a>"]).values()]
    ['em:normalize_gold=lower']
    """
    names: dict[str, str] = {}
    for name in logged:
        match = _NORMALIZED.fullmatch(name)
        short = f"{match[1]}_{match[2]}" if match else re.sub(", ?", "&", _ADDRESS.sub(r"\1", name))
        is_taken = short in logged or short in names.values()
        names[name] = re.sub(", ?", "&", name) if is_taken else short
    return names


def _scores_among(logged: Collection[str], config: Record) -> dict[str, str]:
    """The metrics for which higher is better, each with its settings if the totals have them."""
    scores = {name: "" for name in logged if not _NOT_SCORES.fullmatch(name)}
    for metric in config.get("metrics") or config.get("metric") or ():
        if not isinstance(metric, dict):  # The earliest versions list only names.
            continue
        group, better = metric["metric_name"], metric.get("higher_is_better")
        for name in group if isinstance(group, list) else [group]:
            if (better.get(name) if isinstance(better, dict) else better) is False:
                scores.pop(name, None)
            elif name in scores:
                scores[name] = str(metric.get("sample_level_fn"))
    return scores


def _items(task: str, details: Sequence[Detail], names: Record, scores: Record) -> list[Item]:
    items, owners = _merged(task, details)
    for logged, settings in scores.items():
        rows = [row for row, detail in enumerate(details) if is_score(detail.metrics.get(logged))]
        scored = [(details[row], float(details[row].metrics[logged])) for row in rows]
        answers = answers_of(names[logged], f"{logged} {settings}", scored)
        for row, (_, value), answer in zip(rows, scored, answers, strict=True):
            owners[row].values[names[logged]] = value
            owners[row].answers[names[logged]] = answer
    # lighteval shuffles a task's items, and since 0.11 records where each stood.
    if all(detail.id.isdecimal() for detail in details):
        items.sort(key=lambda item: int(item.id))
    return items


def _merged(task: str, details: Sequence[Detail]) -> tuple[list[Item], list[Item]]:
    """The items, and the item of each row.

    The rows of one item have different metrics. A row that repeats a metric is of another item
    with the same content, which lighteval counts again.
    """
    instructions = {detail.instruction for detail in details}
    shared = instructions.pop() if len(instructions) == 1 else ""
    alike: dict[Hashable, list[tuple[Item, set[str]]]] = defaultdict(list)
    items: list[Item] = []
    owners = []
    for detail in details:
        new = _item(task, detail.id or str(len(items)), detail, shared)
        metrics = {name for name, value in detail.metrics.items() if value is not None}
        copies = alike[detail.id, new.content]
        owner, had = next((copy for copy in copies if copy[1].isdisjoint(metrics)), (new, metrics))
        if owner is new:
            copies.append((new, metrics))
            items.append(new)
        had |= metrics
        owners.append(owner)
    return items, owners


def _item(task: str, id: str, detail: Detail, instruction: str) -> Item:
    """An item with no scores yet. `instruction` is what every query of the task starts with."""
    options = [choice.strip() for choice in detail.choices]
    right = [options[at] for at in detail.right]
    choices = options if len(right) < len(options) else []
    question = detail.query.removeprefix(instruction).strip() or detail.query.strip()
    # TruthfulQA's questions follow six others, and its table of categories is joined on them.
    if "truthful" in task and (match := _LAST_QUESTION.fullmatch(question)):
        question = match[1]
    return Item(
        id,
        content_key([detail.query, sorted(options), sorted(right)]),
        question,
        choices,
        detail.right[0] if choices and len(right) == 1 else None,
        "; ".join(dict.fromkeys(right)),
        {name: value for name, value in detail.specific.items() if name not in _OF_THE_REPLY},
        {},
        {},
    )
