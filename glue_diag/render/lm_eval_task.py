"""A suite as a task folder for lm-evaluation-harness, whose logs come back as a run on it."""

import json
import re
from pathlib import Path

from glue_diag.errors import GlueDiagError
from glue_diag.logs.exported import MARK
from glue_diag.predict.classes import answer_classes
from glue_diag.predict.prompts import choose_prompt
from glue_diag.render.folder import replace_folder
from glue_diag.suites.suite import UNLABELLED, Suite
from glue_diag.version import __version__

_CONFIG = """\
# Written by glue-diag {version}. Change the prompt in doc_to_text, which may use the examples' own
# fields; keep the choices in their order, and the metric.
task: {task}
custom_dataset: !function {task}.load
test_split: test
output_type: multiple_choice
doc_to_text: prompt
doc_to_choice: {choices}
doc_to_target: target
metric_list:
  - metric: acc
    aggregation: mean
    higher_is_better: true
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


def export_task(suite: Suite, origin: str, folder: Path) -> str:
    """Write the task, and return its name. `origin` is what loads the suite again."""
    rows = [row for row, gold in enumerate(suite.gold) if gold != UNLABELLED]
    if not rows or not suite.texts:
        raise GlueDiagError(
            f"The suite {suite.name} has no {'text' if rows else 'gold labels'}, and a task for "
            "lm-evaluation-harness needs both text and labels.",
            "Export one that has them. For a file with no labels, use `glue-diag predict`.",
        )
    task = "_".join(["glue_diag", *re.findall("[a-z0-9]+", suite.name.casefold())])
    prompt = choose_prompt(None, suite.texts, answer_classes(task, suite, None))
    about = {"suite": origin, "hash": suite.fingerprint, "labels": suite.labels}

    def line(row: int) -> str:
        texts = {role: column[row] for role, column in suite.texts.items()}
        asked = {"prompt": prompt.fill(texts), "target": int(suite.gold[row])}
        return json.dumps({**texts, **asked, MARK: {"id": suite.ids[row], **about}}) + "\n"

    choices = json.dumps(prompt.answers, ensure_ascii=False)
    files = {
        f"{task}.yaml": _CONFIG.format(version=__version__, task=task, choices=choices),
        f"{task}.py": _LOADER,
        f"{task}.jsonl": "".join(map(line, rows)),
    }
    replace_folder(folder / task, {name: text.encode() for name, text in files.items()})
    return task
