"""`forest`: each phenomenon's pooled difference, over the difference on each of its suites."""

from collections.abc import Sequence

from glue_diag.analysis.phenomena import SharedPhenomenon
from glue_diag.analysis.results import model_names
from glue_diag.analysis.seeds import checkpoint_notes
from glue_diag.analysis.slices import named_phenomena
from glue_diag.analysis.study import Study
from glue_diag.errors import GlueDiagError, listing, option
from glue_diag.render.figures import captions, forest_rows, selection
from glue_diag.render.figures.forest_rows import MODEL_LABELLED, Block
from glue_diag.render.figures.request import as_list
from glue_diag.render.figures.sheet import Sheet
from glue_diag.render.figures.style import MOST_MODELS
from glue_diag.render.marks import focus_notes
from glue_diag.render.method import caveats_across
from glue_diag.render.pooled import LEFT_OUT_REASON, MIXED_NOTE, MODEL_LABELLED_NOTE

_ORDER = "those in focus, then those with a verdict, each by the size of the pooled difference"


def forest(sheet: Sheet, study: Study) -> None:
    baseline, models = _compared(sheet, study)
    phenomena = _phenomena(sheet, study, _blocks(study, study.phenomena, baseline, models))
    blocks = _blocks(study, phenomena, baseline, models)
    models = [name for name in models if any(name in block.pooled for block in blocks)]
    suites = max(len(block.phenomenon.members) for block in blocks)
    unit = study.metric_of(*(row for block in blocks for row in block.pooled.values())).unit
    sheet.say(f"Difference in {unit} from {baseline}, by phenomenon and suite.")
    (name,) = sheet.letters.shorten([baseline], sheet.width - 8, [_partial(study, baseline)])
    sheet.say("", f"Baseline: {name}.")
    most = min(MOST_MODELS, forest_rows.most_models(sheet, suites))
    models = selection.first_models(sheet, models, most)
    sheet.legend(models, [_partial(study, name) for name in models])
    shown = _chosen(sheet, _blocks(study, phenomena, baseline, models), len(models))
    forest_rows.draw_blocks(sheet, shown, models, f"Δ {unit}")
    _explain(sheet, study, shown, [baseline, *models])


def _partial(study: Study, model: str) -> str:
    return " (partial)" if any(model in results.partial for results in study) else ""


def _compared(sheet: Sheet, study: Study) -> tuple[str, list[str]]:
    """The baseline, and the models asked for that have a pooled difference from it."""
    if not study.pooled:
        raise _nothing_pooled(study)
    baseline = study.pooled[0].baseline
    having = [model for base, model in study.pooled_by_pair if base == baseline]
    asked = as_list(sheet.request.models) or having
    if models := [name for name in asked if name in having]:
        return baseline, models
    raise GlueDiagError(
        f"The forest figure shows pooled differences from {baseline}, and there is none for "
        f"{listing(asked, joint='or')}.",
        f"Choose {listing(having, 6, 'or')}, or another baseline with {option('baseline')}.",
    )


def _nothing_pooled(study: Study) -> GlueDiagError:
    remedy = "Draw the delta figure for each suite's own differences."
    if len(study) == 1:
        cause = "there is only one suite"
        remedy = f"Give several, as with {option('suite', 'battery')}, or draw the delta figure."
    elif len(model_names(study)) == 1:
        cause = "there is only one model"
        remedy = "Give two models or more, or draw the phenomena figure."
    elif not study.phenomena:
        cause = "no two of these suites have a phenomenon of the same name"
    else:
        cause = "no phenomenon has two suites with enough rows of more than one gold label"
    return GlueDiagError(
        f"The forest figure shows differences pooled over suites, but {cause}.", remedy
    )


def _blocks(
    study: Study, phenomena: Sequence[SharedPhenomenon], baseline: str, models: Sequence[str]
) -> list[Block]:
    """A block for each of these phenomena that is pooled for any of these models."""
    blocks = []
    for phenomenon in phenomena:
        pooled = {
            row.model: row
            for row in study.pooled
            if row.key == phenomenon.key and row.baseline == baseline and row.model in models
        }
        if pooled:
            blocks.append(Block(study.name_of(phenomenon), phenomenon, pooled))
    return blocks


def _phenomena(sheet: Sheet, study: Study, available: Sequence[Block]) -> list[SharedPhenomenon]:
    """The phenomena asked for, or else all. A slice that is not pooled is refused."""
    pooled = [block.phenomenon for block in available]
    names = as_list(sheet.request.slices)
    for name in names:
        if not set(named_phenomena(study, [name])) & set(pooled):
            raise GlueDiagError(
                f"The forest figure shows pooled phenomena, and {name} is not one.",
                f"Choose among {listing((block.name for block in available), 30)}, or draw the "
                "delta figure.",
            )
    return [phenomenon for phenomenon in named_phenomena(study, names) if phenomenon in pooled]


def _chosen(sheet: Sheet, blocks: Sequence[Block], models: int) -> Sequence[Block]:
    """All the blocks if they were named or if they fit, and otherwise the most changed."""
    top = sheet.request.top
    if top == "all" or (top is None and sheet.request.slices):
        return blocks
    if top is None and forest_rows.fit(sheet, blocks, models):
        return blocks
    ranked = sorted(blocks, key=_most_changed_first)
    if top is None:
        top = 1
        while forest_rows.fit(sheet, ranked[: top + 1], models) and top < len(ranked):
            top += 1
    cut = f"The {top} most changed of {len(blocks):,} phenomena"
    if top >= len(blocks):
        cut = "Phenomena in order, the most changed first"
    sheet.say(f"{cut}: {_ORDER}.", f"{cut}.")
    return ranked[:top]


def _most_changed_first(block: Block) -> tuple[bool, bool, float]:
    rows = block.pooled.values()
    unclear = all(row.verdict == "unclear" for row in rows)
    return not block.phenomenon.is_focused, unclear, -max(abs(row.delta) for row in rows)


def _explain(sheet: Sheet, study: Study, blocks: Sequence[Block], models: Sequence[str]) -> None:
    members = [member for block in blocks for member in block.phenomenon.members]
    suites = [results for results in study if any(results is own for own, _ in members)]
    pooled = [row for block in blocks for row in block.pooled.values()]
    alpha = f"{study.settings.alpha:g}"
    sheet.say(
        "A shaded row's diamond is the mean of the suites under it, weighted by their families. "
        "A suite's marker grows with its weight, and its number of rows is in brackets.",
        "Diamond: pooled. Marker's area: weight.",
    )
    sheet.say(
        f"Diamonds and lines span paired {captions.interval_method(suites[0], models)}.",
        captions.key(suites[0]),
    )
    sheet.say(
        f"A filled diamond is significant at {alpha} after Holm's correction over the model's "
        "pooled phenomena, and a filled marker after its suite's own correction; a hollow one is "
        "unclear, which does not mean equal.",
        f"Filled: significant (Holm, {alpha}). Hollow: unclear.",
    )
    for note in focus_notes(block.name for block in blocks if block.phenomenon.is_focused):
        sheet.say(note)
    if any(row.mixed for row in pooled):
        sheet.say(MIXED_NOTE, "Mixed: the suites disagree.")
    if any(row.model_labelled for row in pooled):
        sheet.say(
            f"{MODEL_LABELLED} {MODEL_LABELLED_NOTE}",
            f"{MODEL_LABELLED} Mostly model-labelled rows.",
        )
    own = [(row, results, c) for row in pooled for results, c in study.own_rows(row)]
    if any(results.suite.name not in row.suites for row, results, _ in own):
        sheet.say(f"× Left out of the mean. {LEFT_OUT_REASON}", "× Left out of the mean.")
    fragile = [score for member in members for score in captions.fragile_scores(*member, models)]
    captions.explain_fragile(sheet, fragile, "A score is undefined")
    shown = [*pooled, *(comparison for _, _, comparison in own)]
    captions.explain_gaps(sheet, [comparison.no_interval for comparison in shown])
    for note in (*checkpoint_notes(suites, shown), *caveats_across(suites, models)):
        sheet.say(note)
    for results in suites:
        if results.suite.about.caveat:
            sheet.say("", f"Suite: {results.suite.full_name}.")
