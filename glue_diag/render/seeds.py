"""The tables on models with seeds or prompts. Each has no rows where there is no such model."""

from glue_diag.analysis.filters import Filters
from glue_diag.analysis.names import short_names
from glue_diag.analysis.numbers import shown
from glue_diag.analysis.prompts import by_prompt, prompted_models, worst_and_best
from glue_diag.analysis.records import Score
from glue_diag.analysis.results import Results
from glue_diag.errors import listing
from glue_diag.render.marks import UNDEFINED
from glue_diag.render.matrix import shown_score
from glue_diag.render.tables import Cell, TextTable, accuracy_text, model_cell, outline_cell
from glue_diag.runs.replicates import plural
from glue_diag.stats.metrics import ACCURACY, PARITY


def seed_table(results: Results) -> TextTable:
    rows: list[list[str | Cell]] = []
    for score in map(results.overall, results.names):
        if score.seeds and results.shows(score.key):
            mean = shown_score(results, score)
            each = _each_score(results, score)
            name = model_cell(results, score.model)
            rows.append([name, Cell(mean.value, mean.opens), mean.sd, each])
    words = results.words
    shown_by = {model.varies[0] for model in results.models if model.varies}
    one = shown_by.pop() if len(shown_by) == 1 else words.one
    header = ["Model", f"Mean {results.metric.title}", "SD", f"Each {one}"]
    note = (
        f"Scores and counts are means over {words.varied}. The examples, and the rows fixed and "
        f"broken, go by the {words.many}' commonest answer."
    )
    if any(model.factors for model in results.models):
        note += " SD is that of all the runs."
    return TextTable(f"Scores by {one}", header, rows, (0, 3), [note])


def _each_score(results: Results, score: Score) -> str:
    """The score of each seed, or of each prompt after its name."""
    model = results.model(score.model)
    if model not in prompted_models(results):
        return ", ".join(shown(value, results.metric) for value in score.seeds or ())
    scores = by_prompt(model, score)
    called = short_names(list(scores))
    return ", ".join(f"{called[p]}: {shown(value, results.metric)}" for p, value in scores.items())


def range_table(results: Results) -> TextTable:
    """For each slice and each model with prompts, the scores with its worst and its best one."""
    models = prompted_models(results)
    if not models:
        return TextTable("", [], [])
    rows: list[list[str | Cell]] = []
    for part in results.outline:
        ranges = [_range_cell(results, results.score(model.name, part.key)) for model in models]
        name = outline_cell(results, part.key, Filters(part.key))
        rows.append([name, f"{len(part.rows):,}", *ranges])
    header: list[str | Cell] = ["Slice", "n", *(model_cell(results, m.name) for m in models)]
    over = models[0].over
    notes = [
        f"{results.metric.title} with the worst {over} and with the best. Both are chosen after "
        "the fact, so on a small slice the range is partly luck."
    ]
    if any(model.factors for model in models):
        notes.append(f"Each {over}'s score is the mean of its seeds.")
    if any(str(cell).endswith(UNDEFINED) for row in rows for cell in row[2:]):
        notes.append(f"{UNDEFINED} Undefined for some {plural(over)}, which count as 0.")
    words = (0, *range(2, len(header)))
    return TextTable(f"Range over {plural(over)}", header, rows, words, notes, pinned=2)


def _range_cell(results: Results, score: Score | None) -> Cell:
    if score is None or score.defined_sd is None:
        return Cell("-")
    worst, best = worst_and_best(results.model(score.model), score)
    low, high = (
        f"{shown(end.value, results.metric)} ({listing(end.prompts, 1)})" for end in (worst, best)
    )
    text = f"{low} to {high}"
    if worst.prompts == best.prompts:
        text = f"{shown(best.value, results.metric)} (all)"
    opens = Filters(score.key, score.model, outcome="unstable")
    mark = UNDEFINED if score.undefined else ""
    return Cell(text, opens, mark, value=best.value - worst.value)


def unstable_table(results: Results) -> TextTable:
    """For each slice and each model with seeds, the share of rows on which the seeds disagree."""
    # Parity leaves out the rows of incomplete groups, and always comes with accuracy.
    metric = ACCURACY if results.metric is PARITY else results.metric
    models = [model.name for model in results.models if len(model.runs) > 1]
    rows: list[list[str | Cell]] = []
    for part in results.outline:
        shares = [_share_cell(results.score(model, part.key, metric)) for model in models]
        if shares:
            rows.append(
                [outline_cell(results, part.key, Filters(part.key)), f"{len(part.rows):,}", *shares]
            )
    header: list[str | Cell] = ["Slice", "n", *(model_cell(results, model) for model in models)]
    how = "do not all give one answer" if results.suite.labels else "are some right and some wrong"
    seeds = results.words.many
    note = (
        f"The share of the rows answered on which a model's {seeds} {how}. It grows with the "
        f"number of {seeds}, so compare only models that have equally many."
    )
    return TextTable(f"Rows on which the {seeds} disagree", header, rows, notes=[note], pinned=2)


def _share_cell(score: Score | None) -> Cell:
    if score is None or score.unstable is None:
        return Cell("-")
    opens = Filters(score.key, score.model, outcome="unstable")
    return Cell(f"{accuracy_text(score.unstable, 1)}%", opens)
