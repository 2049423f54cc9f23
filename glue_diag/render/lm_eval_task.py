"""Suites as task folders for lm-evaluation-harness, whose logs come back as runs on them."""

import json
from collections.abc import Sequence
from pathlib import Path

from glue_diag.errors import GlueDiagError, listing
from glue_diag.logs.exported import MARK, task_name
from glue_diag.predict.classes import answer_classes
from glue_diag.predict.prompts import choose_prompt
from glue_diag.render.folder import replace_folder
from glue_diag.suites.suite import UNLABELLED, Suite
from glue_diag.version import __version__

LM_EVAL_VERSION = "0.4.9"
"""The first release whose tasks take `custom_dataset`."""

_CONFIG = """\
# Written by glue-diag {version}, for lm-eval {needed} or later.
# Change the prompt in doc_to_text, which may use the examples' own fields.
task: {task}
custom_dataset: !function {task}.load
test_split: test
doc_to_text: prompt
doc_to_target: target
{answering}metadata:
  version: 1
"""

_CHOOSING = """\
# Keep the choices in their order, and the metric.
output_type: multiple_choice
doc_to_choice: {choices}
metric_list:
  - metric: acc
    aggregation: mean
    higher_is_better: true
"""

_GENERATING = r"""output_type: generate_until
generation_kwargs:
  # Left out, this would be a blank line, which ends a reply in the middle of its reasoning.
  until: []
  # Reasoning counts towards the limit. To change it: --gen_kwargs max_gen_toks=N
  max_gen_toks: 4096
  do_sample: false
# The harness's figure counts only the replies that are the label alone. glue-diag reads them all.
metric_list:
  - metric: exact_match
    aggregation: mean
    higher_is_better: true
    ignore_case: true
    regexes_to_ignore: ['^\s+', '[\s.]+$']
"""

_GROUP = """\
# Written by glue-diag {version}. It has no figure of its own: the suites' accuracies do not add up.
group: {group}
task: {tasks}
metadata:
  version: 1
"""

_LOADER = '''\
"""Written by glue-diag. It finds the examples beside itself, wherever this folder is put."""

import json
from pathlib import Path

from datasets import Dataset


def load(**_):
    with Path(__file__).with_suffix(".jsonl").open(encoding="utf-8") as lines:
        return {"test": Dataset.from_list([json.loads(line) for line in lines])}
'''


def export_tasks(
    suites: Sequence[Suite],
    origins: Sequence[str],
    folder: Path,
    collection: str | None,
    *,
    generate: bool = False,
) -> tuple[list[str], str | None]:
    """Write a task for each suite, and for a collection a group of them. Return their names.

    `origins` are what loads each suite again. With `generate`, the model answers in its own words.
    """
    tasks = [task_name(suite.name) for suite in suites]
    if alike := [suite.name for suite in suites if tasks.count(task_name(suite.name)) > 1]:
        raise GlueDiagError(
            f"The tasks of {listing(alike)} would share a name, which has only a to z and digits.",
            'Rename a suite in its manifest, with a line such as name = "other".',
        )
    folders = {}
    for position, (task, suite, origin) in enumerate(zip(tasks, suites, origins, strict=True)):
        place = position if collection else None
        folders[task] = _task_files(task, suite, origin, place, generate=generate)
    group = None
    if collection:
        group = task_name(collection)
        while group in tasks:
            group += "_all"
        config = _GROUP.format(version=__version__, group=group, tasks=json.dumps(tasks))
        folders[group] = {f"{group}.yaml": config}
    for name, files in folders.items():
        replace_folder(folder / name, {file: text.encode() for file, text in files.items()})
    return tasks, group


def _task_files(
    task: str, suite: Suite, origin: str, position: int | None, *, generate: bool
) -> dict[str, str]:
    rows = [row for row, gold in enumerate(suite.gold) if gold != UNLABELLED]
    if not rows or not suite.texts:
        raise GlueDiagError(
            f"The suite {suite.name} has no {'text' if rows else 'gold labels'}, and a task for "
            "lm-evaluation-harness needs both text and labels.",
            "Export one that has them. For a file with no labels, use `glue-diag predict`.",
        )
    prompt = choose_prompt(None, suite.texts, answer_classes(task, suite, None))
    about: dict[str, object] = {"suite": origin, "hash": suite.fingerprint, "labels": suite.labels}
    if position is not None:
        about["position"] = position

    def line(row: int) -> str:
        texts = {role: column[row] for role, column in suite.texts.items()}
        gold = int(suite.gold[row])
        asked = {"prompt": prompt.fill(texts), "target": prompt.answers[gold] if generate else gold}
        return json.dumps({**texts, **asked, MARK: {"id": suite.ids[row], **about}}) + "\n"

    choices = json.dumps(prompt.answers, ensure_ascii=False)
    answering = _GENERATING if generate else _CHOOSING.format(choices=choices)
    return {
        f"{task}.yaml": _CONFIG.format(
            version=__version__, needed=LM_EVAL_VERSION, task=task, answering=answering
        ),
        f"{task}.py": _LOADER,
        f"{task}.jsonl": "".join(map(line, rows)),
    }
