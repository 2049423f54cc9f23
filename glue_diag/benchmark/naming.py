"""What a file's name says: its task and its split, in whichever way people write them."""

import re
from collections.abc import Sequence

from glue_diag.benchmark.tasks import Benchmark, TaskFile

DEV = frozenset({"dev", "val", "valid", "validation", "eval"})
TEST = frozenset({"test"})
TRAIN = frozenset({"train", "training"})
SPLITS = DEV | TEST | TRAIN
MATCHED, MISMATCHED = frozenset({"m", "matched"}), frozenset({"mm", "mismatched"})

_OTHER_NAMES = {"AX": ("diagnostic", "diagnostics"), "SST-2": ("sst",), "CB": ("commitbank",)}


def words_of(name: str) -> list[str]:
    """A name's words, with a task's two joined however they were written.

    >>> words_of("super_glue-STS-B_dev"), words_of("SST_2")
    (['superglue', 'stsb', 'dev'], ['sst2'])
    """
    joined = re.sub(
        r"(?<![a-z])(?:(sst)[\W_](2)|(sts)[\W_](b)|(ax)[\W_]([bg])|(super)[\W_](glue))(?![a-z\d])",
        lambda match: "".join(filter(None, match.groups())),
        name.casefold(),
    )
    return re.findall(r"[^\W_]+", re.sub(r"(?<=mnli)(?=mm?(?![a-z]))", " ", joined))


def file_named(
    benchmark: Benchmark, words: Sequence[str], nearby: Sequence[str] = ()
) -> TaskFile | None:
    """The one file that `words` name. Which half of MNLI it is may stand among those `nearby`."""
    every = {*words, *nearby}
    halves = {"MNLI-m": not every & MISMATCHED and every & MATCHED, "MNLI-mm": every & MISMATCHED}
    named = [
        file
        for file in benchmark.files
        if not {*words_of(file.task), *_OTHER_NAMES.get(file.name, ())}.isdisjoint(words)
        and halves.get(file.name, True)
    ]
    # In mnli_to_rte or roberta-mnli-AX, nothing but the order says which is the task.
    return named[0] if len(named) == 1 else None
