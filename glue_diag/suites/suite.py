"""A set of examples, and the slices that it is scored on."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args
from unicodedata import normalize

import numpy as np

from glue_diag.errors import GlueDiagError, listing, option, quoted, suggestion
from glue_diag.findings import Finding
from glue_diag.readers.ids import id_key
from glue_diag.readers.labels import ENTAILMENT, TWO_WAY, Vocabulary, is_nli
from glue_diag.stats.arrays import Ints
from glue_diag.stats.metrics import PARITY, Metric, default_metrics
from glue_diag.suites.families import (
    codes_of,
    link_families,
    next_in_group,
    reversed_partners,
    whole_groups,
)
from glue_diag.suites.mapping import TagMapping
from glue_diag.suites.targets import Classes
from glue_diag.suites.taxonomy import tag_key

Level = Literal[
    "overall",
    "category",
    "phenomenon",
    "attribute",
    "cue",
    "custom",
    "intersection",
    "partial",
    "task",
    "metric",
    "diagnostic",
]
"""The last four are the levels of a benchmark's rows."""
LEVELS: tuple[Level, ...] = get_args(Level)
USER_LEVELS: tuple[Level, ...] = ("custom", "intersection")
"""The levels of the slices that the user of an analysis defines."""
ADDED_LEVELS: tuple[Level, ...] = ("cue", *USER_LEVELS)
"""The levels of the slices that an analysis adds, which are no part of a suite's hash."""

_MOST_LISTED = 100
UNLABELLED = -1


class SliceKey(NamedTuple):
    level: Level
    category: str | None
    name: str

    @property
    def value(self) -> str:
        """An attribute's name without its title, as `News` is of `Domain=News`."""
        return self.name.partition("=")[2]


OVERALL = SliceKey("overall", None, "All")


@dataclass(frozen=True, eq=False)
class Slice:
    """A named set of examples. `category` is a phenomenon's parent; `rows` are ascending."""

    level: Level
    category: str | None
    name: str
    rows: Ints
    definition: str = ""
    example: str = ""
    contrast: str = ""
    """The name of the slice that the taxonomy sets against this one."""

    @property
    def key(self) -> SliceKey:
        return SliceKey(self.level, self.category, self.name)


@dataclass(frozen=True)
class About:
    """What a manifest says of a suite to its readers."""

    title: str = ""
    credit: str = ""
    bibtex: str = ""
    language: str = ""
    caveat: str = ""
    """A few words that go wherever the suite's name does, such as who labelled it."""
    licence: str = ""
    notes: str = ""
    """What a reader of its scores must be told, in whole sentences."""

    @property
    def attribution(self) -> str:
        """The credit, followed by the licence."""
        return f"{self.credit} Licence: {self.licence}.".strip() if self.licence else self.credit


@dataclass(frozen=True, eq=False, repr=False)
class Suite:
    """Examples with ids, text, gold labels and tags. Make one with `load_suite`."""

    name: str
    source: str
    """The data file, as messages name it."""
    ids: Sequence[str]
    labels: tuple[str, ...]
    gold: Ints
    """Each row's position in `labels`, or UNLABELLED. With no labels, 0."""
    texts: Mapping[str, Sequence[str]]
    """Any of "premise", "hypothesis" and "text"; from logs, "context", "question", "choices"."""
    slices: tuple[Slice, ...]
    metrics: tuple[str, ...]
    about: About = field(default_factory=About)
    builtin: bool = False
    family_names: Sequence[str] | None = None
    reasons: Sequence[str] | None = None
    """Why each row has its label, where the suite says."""
    id_column: str | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    adversarial: bool = False
    """Whether it is built so that sound models score at chance."""
    groups: Ints | None = None
    """In a suite of minimal pairs or larger sets, each row's group from 0, or -1 if it has none."""
    target: Classes = field(default_factory=Classes)
    unhashed: tuple[str, ...] = ()
    """The roles in `texts` that are only shown, and that the fingerprint leaves out."""
    mapping: TagMapping | None = None
    """How its own tags gave its phenomena, where a manifest maps them to GLUE's."""
    files: tuple[str, ...] = ()
    """The paths of the data files that its manifest names and does not download."""
    model_labelled: bool = False
    """Whether a model gave the gold labels, and no person."""

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Suite {self.name}: {len(self):,} rows, {len(self.slices)} slices>"

    @property
    def full_name(self) -> str:
        """The name, with whatever must be said beside it."""
        return f"{self.name} ({self.about.caveat})" if self.about.caveat else self.name

    @property
    def has_two_sentences(self) -> bool:
        return {"premise", "hypothesis"} <= self.texts.keys()

    def gold_text(self, row: int) -> str:
        return self.labels[int(self.gold[row])] if self.labels else self.target.expected(row)

    def answers_give(self, metric: Metric) -> bool:
        """Whether a metric scores the answers shown. Each of a harness's has its own answers."""
        return not metric.per_row or metric.name == self.metrics[0]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.labels, self.spellings)

    @cached_property
    def row_of(self) -> Mapping[str, int]:
        """The row of each id, under its `id_key`."""
        return dict(zip(map(id_key, self.ids), range(len(self)), strict=True))

    @cached_property
    def text_order(self) -> Ints:
        """The rows as they fall when their ids are sorted as text."""
        return np.array(sorted(range(len(self)), key=self.ids.__getitem__))

    @cached_property
    def sentences(self) -> list[Ints]:
        """For each text column, a number per row that equal sentences share; -1 if empty."""
        return codes_of(*([normalize("NFC", text) for text in c] for c in self.texts.values()))

    @cached_property
    def families(self) -> Ints:
        """Each row's family, numbered from 0."""
        if self.groups is None:
            return self._families_of_rows()
        groups = np.where(self.groups >= 0, self.groups + len(self), -1)
        return link_families(len(self), [self._families_of_rows(), groups])

    def _families_of_rows(self) -> Ints:
        if self.family_names is None:
            return link_families(len(self), self.sentences)
        (named,) = codes_of(self.family_names)
        if named.min() >= 0:
            return link_families(len(self), [named])
        # Rows that name no family still depend on those that share their sentences.
        loose = np.concatenate([codes[named < 0] for codes in self.sentences] or [named[:0]])
        shared = (np.where(np.isin(c, loose) & (c >= 0), c + len(self), -1) for c in self.sentences)
        return link_families(len(self), [named, *shared])

    @property
    def family_count(self) -> int:
        return int(self.families.max()) + 1

    def is_mapped_tag(self, key: SliceKey) -> bool:
        """Whether a slice is one of the suite's own tags that a phenomenon repeats."""
        if not self.mapping or key.level != "attribute":
            return False
        names = tag_key(key.name), tag_key(key.value)
        return any(tag_key(tag) in names for tag in self.mapping.tags)

    @cached_property
    def subdivisions(self) -> Mapping[SliceKey, Sequence[Slice]]:
        """For each phenomenon, the attributes that lie wholly inside it, such as its constructions.

        Tables leave these out, so a suite has them only if there are too many to list.
        """
        attributes = [part for part in self.slices if part.level == "attribute"]
        if len(attributes) <= _MOST_LISTED:
            return {}
        found = {}
        for phenomenon in (part for part in self.slices if part.level == "phenomenon"):
            inside = np.zeros(len(self), bool)
            inside[phenomenon.rows] = True
            found[phenomenon.key] = [part for part in attributes if inside[part.rows].all()]
        return found if sum(map(len, found.values())) > _MOST_LISTED else {}

    @cached_property
    def subdivision_keys(self) -> frozenset[SliceKey]:
        return frozenset(part.key for parts in self.subdivisions.values() for part in parts)

    def families_in(self, rows: Ints) -> int:
        return len(np.unique(self.families[rows]))

    @cached_property
    def partners(self) -> Ints:
        """The next row of each row's group, or else the row with its sentences exchanged, or -1."""
        if self.groups is not None:
            return next_in_group(self.groups)
        if not self.has_two_sentences:
            return np.full(len(self), -1)
        sentences = dict(zip(self.texts, self.sentences, strict=True))
        return reversed_partners(sentences["premise"], sentences["hypothesis"])

    @property
    def group_noun(self) -> str:
        """What to call the rows that are shown and counted together."""
        if self.groups is not None and (np.bincount(self.groups + 1)[1:] > 2).any():
            return "group"
        return "pair"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a score depends on, whatever format the file was in.

        Signatures and the built-in manifests quote it, so its definition must never change.
        """
        digest = hashlib.sha256()
        texts = (column for role, column in self.texts.items() if role not in self.unhashed)
        for column in (self.labels, self.ids, *texts, self.family_names or ()):
            for start in range(0, len(column), 50_000):
                digest.update("\0".join(column[start : start + 50_000]).encode() + b"\1")
        digest.update(self.gold.astype("<i8").tobytes())
        if self.groups is not None:
            digest.update(self.partners.astype("<i8").tobytes())
        own = (part for part in self.slices if part.level not in ADDED_LEVELS)
        for part in sorted(own, key=lambda part: (part.level, part.category or "", part.name)):
            digest.update(f"{part.level}\0{part.category or ''}\0{part.name}\0".encode())
            digest.update(part.rows.astype("<i8").tobytes())
        return digest.hexdigest()[:12]

    def slices_named(self, name: str) -> list[Slice]:
        """The slices that this name could mean. It may be qualified: `Logic:Negation`."""
        # In a mapped suite, Conjunction is the phenomenon and never `tag=conjunction`.
        reserved = self.mapping is not None and self.mapping.is_phenomenon(name)

        def names(part: Slice) -> set[str]:
            short = part.name
            if part.level == "attribute" and not reserved:
                short = part.key.value
            qualified = (
                f"{prefix}:{part.name}" for prefix in (part.level, part.category) if prefix
            )
            return set(map(tag_key, (part.name, short, *qualified)))

        return [part for part in self.slices if tag_key(name) in names(part)]

    def find_slice(
        self, name: str, *, level: str | None = None, category: str | None = None
    ) -> Slice:
        """The one slice with this name, which may be qualified: `Logic:Negation`."""

        def address(part: Slice) -> str:
            return f"{part.category or part.level}:{part.name}"

        def is_allowed(part: Slice) -> bool:
            in_category = category is None or tag_key(category) == tag_key(part.category or "")
            return in_category and level in (None, part.level)

        found = list(filter(is_allowed, self.slices_named(name)))
        # Only this reaches a phenomenon with no category when one with a category shares its name.
        found = [part for part in found if tag_key(name) == tag_key(address(part))] or found
        if len(found) > 1:
            choices = (quoted(address(part), 200) for part in found)
            raise GlueDiagError(
                f"{quoted(name)} names {len(found)} slices of the suite {self.name}.",
                f"Write {listing(choices, joint='or')}, or pass level= or category=.",
            )
        if not found:
            allowed = list(filter(is_allowed, self.slices))
            every = [part.name for part in allowed or self.slices]
            raise GlueDiagError(
                f"The suite {self.name} has no slice named {quoted(name)}"
                f"{' with that level and category' if level or category else ''}.",
                f"{suggestion(name, every)}Its slices are {listing(every, 12)}.",
            )
        return found[0]

    def with_slices(self, parts: Iterable[Slice]) -> "Suite":
        """The suite with any of these slices that it lacks, which are at the ADDED_LEVELS."""
        own = {part.key for part in self.slices}
        new = [part for part in parts if part.key not in own]
        if not new:
            return self
        # Unlike `replace`, a copy keeps the families and the hash, which are slow to work out.
        suite = copy(self)
        object.__setattr__(suite, "slices", (*self.slices, *new))
        return suite

    def take(self, rows: Ints) -> "Suite":
        """The suite of these rows, which are ascending."""
        position = np.full(len(self), -1)
        position[rows] = np.arange(len(rows))
        moved = ((part, position[part.rows]) for part in self.slices)
        slices = (replace(part, rows=new[new >= 0]) for part, new in moved)
        kept = rows.tolist()

        def pick(column: Sequence[str]) -> list[str]:
            return [column[row] for row in kept]

        return replace(
            self,
            ids=pick(self.ids),
            gold=self.gold[rows],
            texts={name: pick(column) for name, column in self.texts.items()},
            slices=tuple(part for part in slices if len(part.rows)),
            family_names=self.family_names and pick(self.family_names),
            reasons=self.reasons and pick(self.reasons),
            groups=None if self.groups is None else whole_groups(self.groups[rows]),
            target=self.target.take(rows),
        )

    def two_way_among(self, suites: Sequence["Suite"]) -> "Suite":
        """`two_way`, which passes this suite by if it fits only others of these suites."""
        if self.vocabulary.nli or not any(other.vocabulary.nli for other in suites):
            return self.two_way()
        return self

    def two_way(self) -> "Suite":
        """The same examples, with neutral and contradiction merged."""
        if not is_nli(self.labels):
            raise GlueDiagError(
                f"{option('two_way', True)} merges NLI labels, and the suite {self.name} has "
                f"{listing(self.labels)}.",
                "Leave the option out.",
            )
        if len(self.labels) == 2:
            return self
        merged = (self.gold != self.labels.index(ENTAILMENT)).astype(np.int64)
        return replace(
            self,
            labels=TWO_WAY,
            gold=np.where(self.gold == UNLABELLED, UNLABELLED, merged),
            metrics=default_metrics(2, paired=PARITY.name in self.metrics),
        )
