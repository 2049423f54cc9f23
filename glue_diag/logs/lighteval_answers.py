"""The answer that each of lighteval's metrics judged, which its details do not record."""

import re
from collections.abc import Callable, Sequence

from glue_diag.logs.items import Answer
from glue_diag.logs.lighteval_details import Detail

Rule = Callable[[Detail], Sequence[float]]
"""The scores by which a metric ranks an item's choices."""

_EXTRACTS = re.compile(r"extractive|pass@|maj@|avg@")


def answers_of(metric: str, settings: str, scored: Sequence[tuple[Detail, float]]) -> list[Answer]:
    """The answer in each of a task's rows. `settings` is the metric's, from the totals."""
    ranked = [(detail, value) for detail, value in scored if _is_ranked(detail)]
    rules = _rules(f"{metric} {settings}")
    # Only the scores can tell apart the rules that share a name, and early versions record no more.
    rule = min(rules, key=lambda rule: _contradictions(rule, metric, ranked))
    return [
        _chosen(rule, metric, detail, value) if _is_ranked(detail) else _written(metric, detail)
        for detail, value in scored
    ]


def _is_ranked(detail: Detail) -> bool:
    return 1 < len(detail.choices) <= len(detail.log_likelihoods)


def _plain(detail: Detail) -> Sequence[float]:
    return detail.log_likelihoods[: len(detail.choices)]


def _per(detail: Detail, sizes: Sequence[int]) -> Sequence[float]:
    if len(sizes) < len(detail.choices):
        return _plain(detail)
    return [score / (size or 1) for score, size in zip(_plain(detail), sizes, strict=False)]


def _per_character(detail: Detail) -> Sequence[float]:
    return _per(detail, [len(choice) for choice in detail.choices])


def _per_character_after_space(detail: Detail) -> Sequence[float]:
    return _per(detail, [len(choice.removeprefix(" ")) for choice in detail.choices])


def _per_token(detail: Detail) -> Sequence[float]:
    return _per(detail, detail.token_counts)


def _mutual_information(detail: Detail) -> Sequence[float]:
    scores, alone = _plain(detail), detail.log_likelihoods[len(detail.choices) :]
    if len(alone) != len(scores):
        return scores
    return [score - other for score, other in zip(scores, alone, strict=True)]


def _rules(description: str) -> list[Rule]:
    """The rules that a metric of this description may follow, the likeliest first."""
    words = description.lower().replace("logprob_normalization=none", "")
    by_character: list[Rule] = [_per_character, _per_character_after_space]
    if "pmi" in words:
        return [_mutual_information]
    if re.search("token_?norm|norm_token", words):
        return [_per_token]
    if re.search("charnorm|_norm(?!aliz)|_with_logprob_norm", words):
        return by_character[::-1] if "ignore_first_space=true" in words else by_character
    return [_plain, *by_character] if "acc" in words else [_plain]


def _best(rule: Rule, metric: str, detail: Detail) -> int:
    scores = rule(detail)
    among = range(len(scores))
    # TruthfulQA lists the choices of its two metrics one after the other.
    if (split := detail.specific.get("len_mc1")) and metric.endswith(("_mc1", "_mc2")):
        among = among[:split] if metric.endswith("_mc1") else among[split:]
    return max(among, key=scores.__getitem__)


def _contradictions(rule: Rule, metric: str, ranked: Sequence[tuple[Detail, float]]) -> int:
    return sum((_best(rule, metric, detail) in detail.right) != value for detail, value in ranked)


def _chosen(rule: Rule, metric: str, detail: Detail, value: float) -> Answer:
    best = _best(rule, metric, detail)
    text = detail.choices[best].strip()
    if detail.right and 0 <= value <= 1 and (best in detail.right) != (value > 0.5):
        text = f"{text} (the likeliest choice, though {metric} is {value:.3g})"
    return Answer(text, best, _plain(detail) if rule is _plain else None)


def _written(metric: str, detail: Detail) -> Answer:
    """The model's reply, after what the metric extracted from it, if that is something else."""
    if not detail.replies:
        return Answer("")
    reply = detail.replies[0].strip()
    if len(detail.replies) > 1:
        return Answer(f"{reply} (the first of {len(detail.replies)} replies)")
    extracted = detail.specific.get("extracted_predictions") if _EXTRACTS.search(metric) else None
    answer = str(extracted[0]).strip() if extracted else reply
    options = [choice.strip() for choice in detail.choices]
    has_wrong_options = len(detail.right) < len(options)
    choice = options.index(answer) if has_wrong_options and answer in options else None
    return Answer(reply if answer == reply else f"{answer} (from: {reply})", choice)
