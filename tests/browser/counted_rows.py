"""The rows that a finding counts, worked out from its words and from the input files.

A sentence's own numbers are checked against those rows on the way.
"""

import re

from page_cases import within

import glue_diag
from glue_diag.linguistics.cues import CUES, cue_slices

_CUE = "|".join(cue.clause for cue in CUES)
_TESTED = r"(?:Focus on (?P<place>.+?)(?:, pooled[^:]*)?: )?"
_PLAIN_RANGE = r"\d+(?:–\d+)?"


def _items(text):
    return re.split(", | and ", text)


def _range(values):
    low, high = f"{min(values):.0f}", f"{max(values):.0f}"
    return low if low == high else f"{low}–{high}"


class Reader:
    """Reads one suite's findings. `unfolded` are the full ones, which name a short one's models."""

    def __init__(self, case, suite, unfolded):
        self.suite, self.rows, self.unfolded = suite, case.facts[suite], unfolded
        self.models = list(case.analysis.scores.model.unique())
        self.comparisons = case.analysis.comparisons
        self.cues = {cue.name: cue.rows for cue in cue_slices(glue_diag.load_suite(suite))}

    def ids(self, sentence):
        for pattern, rows_of in self._FORMS:
            if found := re.match(pattern, sentence):
                return sorted(rows_of(self, **found.groupdict()).id)
        raise AssertionError(f"No rule here reads: {sentence}")

    def _named(self, who, *words):
        """The models of a sentence's subject. `words` find the full sentence behind "3 of 5"."""
        if re.fullmatch(rf"(both|all {len(self.models)}) models", who, re.I):
            return self.models
        if some := re.fullmatch(rf"(\d+) of {len(self.models)} models", who):
            (full,) = (text for text in self.unfolded if all(word in text for word in words))
            models = [name for name in self.models if name in re.split("[ ,]+", full)]
            assert len(models) == int(some[1])
            return models
        assert set(_items(who)) <= set(self.models)
        return _items(who)

    def _wrong(self, rows, models):
        return rows[models].ne(rows.label, axis=0)

    def _with_cue(self, cue):
        name = next(each.name for each in CUES if cue in (each.clause, each.name.lower()))
        return self.rows.iloc[self.cues[name]]

    def _missed_by_all(self, place, count):
        rows = within(self.rows, place)
        rows = rows[self._wrong(rows, self.models).all(axis=1)]
        assert len(rows) == int(count)
        return rows

    def _below_chance(self, who, place):
        rows = within(self.rows, place)
        return rows[self._wrong(rows, self._named(who, f"below chance on {place}")).any(axis=1)]

    def _replicated(self, place, rest):
        rows = within(self.rows, place)
        assert self.suite in rest
        assert "rows of" not in rest or f"{len(rows)} rows of {self.suite}" in rest
        return rows

    def _short_rule(self, cue, places):
        return within(self._with_cue(cue), *_items(places))

    def _rule(self, who, cue, answer, followed, count, places):
        rows = self._short_rule(cue, places)
        assert len(rows) == int(count)
        assert _range((rows[self._named(who)] == answer).sum()) == followed
        return rows

    def _shortcut(self, who, gold, cue, shares):
        rows = self._with_cue(cue)
        if gold:
            rows = rows[
                rows.label != "entailment" if gold == "not entailment" else rows.label == gold
            ]
        wrong = self._wrong(rows, self._named(who, cue, f"wrong on {shares}%"))
        assert _range(100 * wrong.mean()) == shares
        return rows[wrong.any(axis=1)]

    def _flips(self, model):
        return self.rows[model].groupby(self.rows.index // 2).transform("nunique") > 1

    def _parity(self):
        return self.rows[sum(map(self._flips, self.models)) > 0]

    def _parity_changed(self, model, baseline):
        return self.rows[self._flips(model) != self._flips(baseline)]

    def _changed(self, place, model, baseline):
        rows = within(self.rows, place) if place else self.rows
        return rows[self._wrong(rows, [model, baseline]).sum(axis=1) == 1]

    def _differing(self, model, verdict, baseline, places):
        """The slices that "and 5 more" leaves unnamed are in the table of comparisons."""
        named = _items(re.sub(r" \(.*?\)", "", places))
        more = int(named.pop().split()[0]) if named[-1].endswith(" more") else 0
        settled = self.comparisons.query(
            "suite == @self.suite and model == @model and verdict == @verdict "
            "and level != 'overall' and not focus"
        ).slice
        assert set(named) <= set(settled)
        assert len(settled) == len(named) + more
        rows = within(self.rows, *settled)
        right, wrong = (model, baseline) if verdict == "better" else (baseline, model)
        return rows[(rows[right] == rows.label) & (rows[wrong] != rows.label)]

    def unstable(self, sentence, place):
        """The rows of a sentence on seeds, which stands in the explanation of `place`."""
        model, count = re.match(r"The \d+ seeds of (\S+) disagree on (\d+) ", sentence).groups()
        rows = within(self.rows, place)
        rows = rows[rows[f"{model} seeds"].map(set).map(len) > 1]
        assert len(rows) == int(count)
        return sorted(rows.id)

    _SHORTCUT = rf"here (?:the gold is (?P<gold>.+?) and )?(?P<cue>{_CUE})"
    _WRONG_ON = rf"(?P<who>.+) (?:is|are) wrong on (?P<shares>{_PLAIN_RANGE})%"
    _FORMS = (
        (
            r".*?(?:chance on|^On) (?P<place>[^(,]+?)(?: \(|, ).*miss the same (?P<count>\d+) ",
            _missed_by_all,
        ),
        (r"The failure on (?P<place>.+) replicates: (?P<rest>.+)", _replicated),
        (r".+ below chance on (?P<place>[^(]+?) in (?P<rest>.+)", _replicated),
        (r"(?P<who>.+) scores? below chance on (?P<place>.+?)(?: \(|\.$)", _below_chance),
        (r".+ the rule “(?P<cue>.+) → \w+” on (?P<places>.+)\.$", _short_rule),
        (
            r"(?P<who>.+) follows? the rule “(?P<cue>.+) → (?P<answer>\w+)” .* on "
            rf"(?P<followed>{_PLAIN_RANGE}) of (?P<count>\d+) rows of (?P<places>.+), including",
            _rule,
        ),
        (f"W{_SHORTCUT}, {_WRONG_ON}", _shortcut),
        (f"{_WRONG_ON} of rows w{_SHORTCUT}", _shortcut),
        (r".*A constant model has", _parity),
        (r"(?P<model>\S+) is \w+ than (?P<baseline>\S+) overall \((Δ )?Parity", _parity_changed),
        (
            r"(?P<model>\S+) is (?P<verdict>\w+) than (?P<baseline>\S+) on (?P<places>.+)\.$",
            _differing,
        ),
        (_TESTED + r"[Tt]he test cannot tell (?P<model>\S+) from (?P<baseline>\S+) ", _changed),
        (
            _TESTED + r"(?P<model>\S+) (?:is \w+ than|cannot be told from) (?P<baseline>\S+) ",
            _changed,
        ),
    )
