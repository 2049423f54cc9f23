"""Whether today's output keeps all that a stored output has. Fields and rows may be added."""

import csv
import io
import json

EXACT = 1e-12
# An interval's ends follow from a quantile of t, which SciPy's versions give to about ten digits.
EXACT_END = 1e-9
PROSE = {"summary", "reasons", "message", "remedy", "cause", "undefined", "no_interval", "skipped"}
IDENTITY = (
    "model",
    "baseline",
    "metric",
    "level",
    "category",
    "slice",
    "name",
    "file",
    "code",
    "id",
)
UNORDERED = {"findings", "faults", "observations"}

# What follows from the random draws. It is exact under the stored signature, and else close.
INTERVALS = {"low": "high", "high": "low", "delta_low": "delta_high", "delta_high": "delta_low"}
SLACK = {"p": 0.1, "p_adjusted": 0.25, "p_below_chance": 0.25, "smallest_margin": 0.05}
SHARE_OF_WIDTH = 0.3
VERDICTS = {"verdict", "below_chance", "best", "worst", "tied_with"}


def assert_kept(stored, today, free=()):
    """Fail with every difference, if `today` lacks or changes anything in `stored`."""
    same_draws = method_of(stored) == method_of(today)
    found = list(Match(same_draws, set(free)).record(stored, today, ""))
    assert not found, f"{len(found)} differences from the release:\n" + "\n".join(found[:20])


def read_csv(text):
    """A CSV in the shape of the JSON outputs, with its numbers and lists parsed."""
    rows = [
        {column: _cell(cell) for column, cell in row.items()}
        for row in csv.DictReader(io.StringIO(text))
    ]
    return {"signature": rows[0].get("signature") or "", "rows": rows}


def _cell(text):
    try:
        return json.loads(text or "null")
    except ValueError:
        return text


def method_of(output):
    """An output's signature, without the version."""
    return output.get("signature", "").split(" | ")[1:]


class Match:
    """Each method yields a line for each difference."""

    def __init__(self, same_draws, free):
        self.same_draws = same_draws
        self.free = free

    def record(self, stored, today, path):
        for field, old in stored.items():
            where = f"{path}.{field}"
            if field not in today:
                yield f"{where} is gone"
            elif field in self.free:
                continue
            elif field == "signature":
                yield from self.signature(stored, today, where)
            elif field in PROSE:
                yield from self.kind(old, today[field], where)
            elif self.same_draws or ".bins[" in path:
                slack = EXACT_END if field in INTERVALS else EXACT
                yield from self.value(old, today[field], where, slack)
            elif field in VERDICTS:
                yield from self.kind(old, today[field], where)
            else:
                yield from self.value(old, today[field], where, _slack(stored, field))

    def signature(self, stored, today, path):
        """A signature may name more, or another method, but not another suite or setting."""
        for part in method_of(stored):
            if not part.startswith("interval:") and part not in method_of(today):
                yield f"{path} lacks {part!r}: {today['signature']}"

    def kind(self, old, new, path):
        whole_for_float = type(old) is float and type(new) is int
        if type(old) is not type(new) and not whole_for_float:
            yield f"{path} was {old!r}, and has another type: {new!r}"

    def value(self, old, new, path, slack=EXACT):
        if other_kind := list(self.kind(old, new, path)):
            yield from other_kind
        elif isinstance(old, dict):
            yield from self.record(old, new, path)
        elif isinstance(old, list) and path.rpartition(".")[2] in UNORDERED:
            yield from self.table(old, new, path, ordered=False)
        elif isinstance(old, list) and old and isinstance(old[0], dict):
            yield from self.table(old, new, path, ordered=True)
        elif isinstance(old, list) and len(old) == len(new):
            for position, pair in enumerate(zip(old, new, strict=True)):
                yield from self.value(*pair, f"{path}[{position}]")
        elif isinstance(old, float):
            if not abs(old - new) <= slack:
                yield f"{path} was {old!r}, and is {new!r}"
        elif old != new:
            yield f"{path} was {old!r}, and is {new!r}"

    def table(self, stored, today, path, *, ordered):
        rest = list(today)
        for old in stored:
            key = {field: old[field] for field in IDENTITY if field in old}
            where = f"{path}[{', '.join(str(part) for part in key.values() if part)}]"
            position = next((i for i, row in enumerate(rest) if key.items() <= row.items()), None)
            if position is None:
                yield f"{where} is gone, or out of order"
                continue
            yield from self.record(old, rest.pop(position), where)
            if ordered:
                del rest[:position]


def _slack(row, field):
    """How far a field may move when the draws are not the stored ones."""
    if field in INTERVALS and row[field] is not None:
        return SHARE_OF_WIDTH * abs(row[field] - row[INTERVALS[field]])
    return SLACK.get(field, EXACT)
