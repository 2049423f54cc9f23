"""Checks of the slices: their sizes, their labels, their names and their overlap."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from glue_diag.analysis.audit.records import FAULT, OBSERVATION, Balance
from glue_diag.analysis.settings import Settings
from glue_diag.errors import closest, counted
from glue_diag.findings import DetailedFinding, Severity
from glue_diag.stats.metrics import METRICS
from glue_diag.stats.significance import smallest_p
from glue_diag.suites.automatic import automatic_slices
from glue_diag.suites.suite import UNLABELLED, Slice, Suite

LOPSIDED = 0.8
"""One label on this share of a slice's rows makes accuracy there mostly a model's bias."""
OVERLAPPING = 0.5
_ALIKE = 0.85
_BREAKS = re.compile(r"[\s_/.,;:&()]+|(?<=\w)-(?=\w)")
_PLURALS = {"category": "categories", "phenomenon": "phenomena"}
_SETTINGS = Settings()

Found = tuple[Severity, str, str, Sequence[Sequence[Slice]]]
"""A remark's severity, code and message, and its groups of slices."""


def families_needed(slices: int) -> int:
    """The fewest families with which one of so many slices can show a difference.

    >>> families_needed(1), families_needed(33)
    (6, 11)
    """
    return next(k for k in range(1, 64) if smallest_p(k) * slices <= _SETTINGS.alpha)


def count_slices(suite: Suite) -> tuple[Balance, ...]:
    """Each slice as it is scored, without unlabelled rows; whole, if no row has a label yet."""
    scored = (suite.gold != UNLABELLED) | (suite.gold == UNLABELLED).all()
    kept = [(part, part.rows[scored[part.rows]]) for part in suite.slices]
    per_level = Counter(part.level for part, rows in kept if len(rows))
    families = np.full(len(suite), -1)
    families[scored] = suite.take(np.flatnonzero(scored)).families
    balance = []
    for part, rows in kept:
        count = len(np.unique(families[rows]))
        gold = np.bincount(suite.gold[rows] + 1, minlength=len(suite.labels) + 1)[1:]
        testable = count > 0 and _SETTINGS.can_test(count, per_level[part.level])
        if _is_correlation(suite) and np.count_nonzero(gold) == 1:
            testable = False
        balance.append(Balance(*part.key, len(rows), count, tuple(gold.tolist()), bool(testable)))
    return tuple(balance)


def check_slices(suite: Suite, balance: Sequence[Balance]) -> Iterator[DetailedFinding]:
    uses = Counter(part.name for part in suite.slices)
    names = {
        part: f"{part.category or part.level}:{part.name}" if uses[part.name] > 1 else part.name
        for part in suite.slices
    }
    counts = dict(zip(suite.slices, balance, strict=True))
    suggested = automatic_slices(suite)
    # Nobody designed an attribute's slices or automatic ones, so they cannot be at fault.
    designed = [p for p in suite.slices if p.level != "attribute" and p not in suggested]
    if len(suite.slices) == 1:
        message = "No row has a tag, so there is only an overall score. `suite tag` suggests some."
        yield DetailedFinding(OBSERVATION, "no-tags", message)
    found = (
        *_sizes(counts, designed),
        *_labels(suite, {part: counts[part] for part in designed}),
        *_names(designed),
        _overlap(suite, [part for part in designed if part.level == "phenomenon"]),
    )
    for severity, code, message, groups in found:
        if groups:
            listed = tuple(tuple(names[part] for part in group) for group in groups)
            yield DetailedFinding(severity, code, message, slices=listed)


def _is_correlation(suite: Suite) -> bool:
    return suite.metrics[0] in METRICS and METRICS[suite.metrics[0]].chance is not None


def _sizes(counts: dict[Slice, Balance], designed: Sequence[Slice]) -> Iterator[Found]:
    fewest = families_needed(1)
    tiny = [part for part in designed if counts[part].families < fewest]
    yield (
        FAULT,
        "tiny-slices",
        f"{counted(len(tiny), 'slice')} with fewer than {fewest} families. No difference between "
        "two models can be significant there: add examples with new sentences, or merge tags.",
        [[part] for part in tiny],
    )
    for level, size in Counter(part.level for part, count in counts.items() if count.n).items():
        needed = families_needed(size)
        small = [p for p in counts if p.level == level and counts[p].families < needed]
        small = [part for part in small if part not in tiny]
        yield (
            OBSERVATION,
            "small-slices",
            f"{counted(len(small), 'slice')} too small to tell models apart after the correction "
            f"for {counted(size, level, _PLURALS.get(level, ''))}. Each needs {needed} families.",
            [[part] for part in small],
        )


def _labels(suite: Suite, counts: dict[Slice, Balance]) -> Iterator[Found]:
    used = {part: np.count_nonzero(count.gold) for part, count in counts.items()}
    constant = [[part] for part in counts if used[part] == 1]
    undefined = _is_correlation(suite)
    result = "A model that always gives it is perfect there."
    if undefined:
        title = METRICS[suite.metrics[0]].title
        result = f'{title} is undefined there: add other labels, or set metrics = ["accuracy"].'
    message = f"{counted(len(constant), 'slice')} with only one gold label. {result}"
    yield FAULT if undefined else OBSERVATION, "single-label", message, constant
    mixed = {part: count for part, count in counts.items() if used[part] > 1}
    lopsided = [[part] for part, count in mixed.items() if max(count.gold) >= LOPSIDED * count.n]
    message = (
        f"{counted(len(lopsided), 'slice')} with one label on {LOPSIDED:.0%} of the rows or more. "
        "Accuracy there mostly shows which label a model prefers."
    )
    yield OBSERVATION, "lopsided-labels", message, lopsided
    for position in np.flatnonzero(counts[suite.slices[0]].gold):
        lacking = [[part] for part, count in mixed.items() if not count.gold[position]]
        message = f"{counted(len(lacking), 'slice')} with no row labelled {suite.labels[position]}."
        yield OBSERVATION, "missing-label", message, lacking


def _words(name: str) -> list[str]:
    """A tag's words in the singular. Signs stay, since +human is not -human."""
    words = _BREAKS.split(name.casefold())
    return [word.removesuffix("s") if len(word) > 3 else word for word in words if word]


def _alike(first: list[str], second: list[str]) -> bool:
    """Whether two names differ only in punctuation, a plural or a slip of the keys."""
    own = "".join(word for word in first if word not in second)
    other = "".join(word for word in second if word not in first)
    if min(len(own), len(other)) < 4 or own == other:
        return "".join(first) == "".join(second)
    # A slip is seldom in the first letter, where a prefix that reverses the meaning is.
    return own[0] == other[0] and closest(own, [other], _ALIKE) is not None


def _names(slices: Sequence[Slice]) -> Iterator[Found]:
    words = {part: _words(part.name) for part in slices}
    comparable = defaultdict(list)
    for part in slices:
        # Numbered tags are alike on purpose.
        numbers = re.findall(r"\d+", part.name)
        comparable[part.level, "".join(words[part])[:1], *numbers].append(part)
    pairs = [pair for parts in comparable.values() for pair in combinations(parts, 2)]
    similar = [(a, b) for a, b in pairs if a.name != b.name and _alike(words[a], words[b])]
    message = (
        f"{counted(len(similar), 'pair')} of tags with nearly the same name, which are scored "
        "apart. Spell them alike, or name them so that they differ clearly."
    )
    yield FAULT, "similar-tags", message, similar
    split = [(a, b) for a, b in pairs if a.name == b.name]
    message = "One phenomenon is under several categories, and is scored apart in each."
    yield OBSERVATION, "split-tags", message, split


def _overlap(suite: Suite, phenomena: Sequence[Slice]) -> Found:
    from scipy.sparse import csr_array, triu

    sizes = np.array([len(part.rows) for part in phenomena], np.int64)
    rows = np.concatenate([np.empty(0, np.int64), *(part.rows for part in phenomena)])
    starts = np.concatenate([[0], np.cumsum(sizes)])
    member = csr_array((np.ones(len(rows)), rows, starts), shape=(len(phenomena), len(suite)))
    shared = triu(member @ member.T, 1).tocoo()
    shares = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    order = np.lexsort((shared.col, shared.row, -shares))[: np.count_nonzero(shares >= OVERLAPPING)]
    pairs = [(phenomena[shared.row[i]], phenomena[shared.col[i]]) for i in order]
    message = (
        f"{counted(len(pairs), 'pair')} of phenomena that share {OVERLAPPING:.0%} or more of the "
        "smaller one's rows. A low score on one may be due to the other."
    )
    return OBSERVATION, "overlapping-tags", message, pairs
