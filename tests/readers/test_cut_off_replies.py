"""A reply that was cut off, or a request that failed, is no answer in any provider's words."""

import json

import pandas as pd
import pytest
from one_model import as_file, json_lines, load

import glue_diag
from glue_diag import GlueDiagError

from made import LABELS, write_rows

CODES = [0, 1, 2] * 4
NAMES = [LABELS[code] for code in CODES]
UNREAD = 3
CUT = (0, 4, 11)
WITH_CUTS = [UNREAD if row in CUT else code for row, code in enumerate(CODES)]
REPLIES = [f"So the answer is {name}." for name in NAMES]
REASONS = ["length" if row in CUT else "stop" for row in range(12)]
THOUGHT = "Final answer: neutral"


def chat(text, reason):
    message = {"role": "assistant", "content": text, "reasoning_content": THOUGHT}
    return {"choices": [{"index": 0, "message": message, "finish_reason": reason}]}


def responses(text, status):
    content = [{"type": "output_text", "text": text}]
    return {
        "status": status,
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if status == "incomplete" else None,
        "output": [
            {"type": "reasoning", "content": [{"type": "reasoning_text", "text": THOUGHT}]},
            {"type": "message", "role": "assistant", "content": content},
        ],
        "text": {"format": {"type": "text"}},
    }


def anthropic(text, reason):
    content = [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": text}]
    return {"role": "assistant", "content": content, "stop_reason": reason}


def gemini(text, reason):
    parts = [{"text": THOUGHT, "thought": True}, {"text": "Well."}, {"text": text}]
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]}


def bedrock(text, reason):
    content = [{"reasoningContent": {"reasoningText": {"text": THOUGHT}}}, {"text": text}]
    return {"output": {"message": {"role": "assistant", "content": content}}, "stopReason": reason}


def cohere(text, reason):
    message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
    return {"message": message, "finish_reason": reason}


def ollama(text, reason):
    message = {"role": "assistant", "content": text, "thinking": text}
    return {"message": message, "done": True, "done_reason": reason}


def ollama_generate(text, reason):
    return {"response": text, "thinking": THOUGHT, "done_reason": reason}


def tgi(text, reason):
    return {"generated_text": text, "details": {"finish_reason": reason}}


def vllm(text, reason):
    return {"outputs": [{"index": 0, "text": text, "finish_reason": reason, "stop_reason": 2}]}


def sglang(text, reason):
    return {"text": text, "meta_info": {"finish_reason": {"type": reason}}}


def llama_cpp(text, reason):
    return {"content": text, "stop": True, "stop_type": reason}


def old_llama_cpp(text, limited):
    return {"content": text, "stopped_limit": limited}


ENDINGS = {
    chat: ("stop", "length", "content_filter", "model_length"),
    responses: ("completed", "incomplete", "cancelled"),
    anthropic: ("end_turn", "max_tokens", "refusal", "model_context_window_exceeded"),
    gemini: ("STOP", "MAX_TOKENS", "SAFETY", "RECITATION"),
    bedrock: ("end_turn", "max_tokens", "guardrail_intervened", "content_filtered"),
    cohere: ("COMPLETE", "MAX_TOKENS", "ERROR_TOXIC", "TIMEOUT"),
    ollama: ("stop", "length"),
    ollama_generate: ("stop", "length"),
    tgi: ("eos_token", "length"),
    vllm: ("stop", "length", "abort"),
    sglang: ("stop", "length"),
    llama_cpp: ("eos", "limit"),
    old_llama_cpp: (False, True),
}
"""For each provider, a normal ending and then some that cut a reply off."""


def batch(bodies):
    return [{"response": {"status_code": 200, "body": body}, "error": None} for body in bodies]


SAVED = {
    "as it came": json_lines,
    "under a name": lambda bodies: json_lines({"response": body} for body in bodies),
    "in a batch": lambda bodies: json_lines(batch(bodies)),
    "in Parquet": lambda bodies: pd.DataFrame(batch(bodies)).to_parquet(),
    "flattened": lambda bodies: pd.json_normalize(batch(bodies)).to_csv(index_label="id"),
    "printed in a CSV": lambda bodies: pd.DataFrame(batch(bodies)).to_csv(index=False),
    "dumped in a CSV": lambda bodies: pd.DataFrame(
        {"id": range(12), "response": map(json.dumps, bodies)}
    ).to_csv(index=False),
}


@pytest.fixture(scope="module")
def suite_path(tmp_path_factory):
    rows = [(row, f"Cup {row} fell.", f"Cup {row} broke.", name) for row, name in enumerate(NAMES)]
    header = ["id", "premise", "hypothesis", "label"]
    return write_rows(tmp_path_factory.mktemp("suite") / "s.tsv", header, rows)


@pytest.fixture(scope="module")
def suite(suite_path):
    return glue_diag.load_suite(suite_path)


def outcome(value, suite, **options):
    run, warnings = load(value, suite, **options)
    return run.answers.tolist(), warnings


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("provider", ENDINGS)
def test_each_providers_cut_off_replies_are_unparsed(provider, saved, suite, tmp_path):
    normal, *abrupt = ENDINGS[provider]
    reasons = dict(zip(CUT, abrupt * 3, strict=False))
    bodies = [provider(text, reasons.get(row, normal)) for row, text in enumerate(REPLIES)]
    path = as_file(SAVED[saved](bodies), tmp_path)
    assert outcome(path, suite, extract=True) == (WITH_CUTS, ["unparsed"])


@pytest.mark.parametrize(
    ("reply", "field", "normal", "abrupt"),
    [
        ("response", "finish_reason", "stop", "length"),
        ("response", "finish_reason", "stop", "insufficient_system_resource"),
        ("response", "finish_reason", "stop", "network_error"),
        ("model_output", "Finish Reason", "FinishReason.STOP", "FinishReason.MAX_TOKENS"),
        ("response", "finish_reason", 1, 2),
        ("response", "openai_finish_reason", None, "length"),
        ("llama", "stop_reason", "end_turn", "max_tokens"),
        ("output_text", "incomplete_details.reason", None, "content_filter"),
        ("choices.0.message.content", "choices.0.finish_reason", "stop", "length"),
        ("reply", "raw", "Choice(finish_reason='stop')", "Choice(finish_reason='length')"),
    ],
)
def test_a_column_beside_the_reply_can_say_it_was_cut_off(reply, field, normal, abrupt, suite):
    reasons = [abrupt if row in CUT else normal for row in range(12)]
    frame = pd.DataFrame({"id": range(12), reply: REPLIES, field: reasons})[::-1]
    assert outcome(frame, suite, extract=True) == (WITH_CUTS, ["unparsed"])


@pytest.mark.parametrize(
    ("cut", "field", "whole"),
    [
        ("gpt_4", "gpt_4_finish_reason", "gpt_4_mini"),
        ("response_a", "finish_reason_a", "response_b"),
        ("response", "finish_reason", "roberta"),
        ("judge_response", "judge_finish_reason", "response"),
    ],
)
def test_one_models_cuts_do_not_count_against_another(cut, field, whole, suite):
    frame = pd.DataFrame({cut: REPLIES, field: REASONS, whole: REPLIES})
    assert outcome(frame, suite, extract=True, column=cut) == (WITH_CUTS, ["unparsed"])
    assert outcome(frame, suite, extract=True, column=whole) == (CODES, [])


def test_a_users_own_status_and_error_do_not_void_an_answer(suite):
    frame = pd.DataFrame(
        {"prediction": NAMES, "status": "failed", "error": "lexical", "review_status": "incomplete"}
    )
    assert outcome(frame, suite) == (CODES, [])


@pytest.mark.parametrize("reasons", [REASONS, ["length"] * 12])
def test_a_label_parsed_from_a_cut_off_reply_is_no_answer(reasons, suite):
    frame = pd.DataFrame({"prediction": NAMES, "response": REPLIES, "finish_reason": reasons})
    expected = [UNREAD if r == "length" else code for r, code in zip(reasons, CODES, strict=True)]
    assert outcome(frame, suite) == (expected, ["unparsed"])


@pytest.mark.parametrize(
    ("replies", "options"),
    [
        (NAMES, {}),
        ([f"**{name.title()}**" for name in NAMES], {"extract": True}),
        (
            [f" {'ABC'[code]}" for code in CODES],
            {"labels": "A:entailment,B:neutral,C:contradiction"},
        ),
        (list(map(str, CODES)), {"labels": LABELS}),
    ],
)
def test_a_label_alone_is_complete_at_a_limit_of_one_token(replies, options, suite):
    assert outcome(
        [chat(text, "length") for text in replies], suite, column="choices", **options
    ) == (CODES, [])


def test_a_limit_that_only_the_longest_label_reaches_cuts_nothing(suite):
    bodies = [chat(name, "length" if name == "contradiction" else "stop") for name in NAMES]
    assert outcome(bodies, suite) == (CODES, [])


@pytest.mark.parametrize(
    ("others", "reason"), [(REPLIES, "length"), (NAMES, "length"), (NAMES, "content_filter")]
)
def test_a_label_alone_is_cut_off_where_a_low_limit_does_not_explain_it(others, reason, suite):
    bodies = [chat(NAMES[r], reason) if r in CUT else chat(others[r], "stop") for r in range(12)]
    assert outcome(bodies, suite, extract=True) == (WITH_CUTS, ["unparsed"])


def test_a_label_that_begins_another_is_not_complete_at_the_limit(suite):
    bodies = [chat(["1", "10", "7"][code], "length") for code in CODES]
    labels = "1:entailment,10:neutral,7:contradiction"
    answers, _ = outcome(bodies, suite, labels=labels, column="choices")
    assert answers == [UNREAD, 1, 2] * 4


def test_reasoning_is_not_read_in_place_of_an_empty_reply(suite):
    frame = pd.DataFrame({"content": [None] * 11 + ["neutral"], "reasoning_content": REPLIES})
    with pytest.raises(GlueDiagError, match="no column of predictions"):
        load(frame, suite, extract=True)
    messages = [{"role": "assistant", "reasoning": text} for text in REPLIES]
    records = [{"response": [message]} for message in messages]
    assert outcome(records, suite, extract=True)[0] == [UNREAD] * 12


@pytest.mark.parametrize("cut", [CUT, range(8)])
def test_a_thought_that_the_prompt_opened_must_be_closed(cut, suite):
    replies = [
        f"Let me compare them with care. {text} Then again the cup"
        if row in cut
        else f"Hm.</think>{text}"
        for row, text in enumerate(REPLIES)
    ]
    expected = [UNREAD if row in cut else code for row, code in enumerate(CODES)]
    assert outcome(replies, suite, extract=True) == (expected, ["unparsed"])


def test_a_model_may_think_only_at_times(suite):
    replies = [f"Hm.</think>{text}" if row in CUT else text for row, text in enumerate(REPLIES)]
    assert outcome(replies, suite, extract=True) == (CODES, [])


ERROR = {"message": "Too long to tell if it is neutral", "type": "invalid_request_error"}
FAILURES = {
    "status": (
        lambda name: batch([chat(name, "stop")])[0],
        {"response": {"status_code": 400, "body": {"error": ERROR}}},
    ),
    "expired": (lambda name: batch([chat(name, "stop")])[0], {"response": None, "error": ERROR}),
    "errored": (
        lambda name: {"result": {"type": "succeeded", "message": anthropic(name, "end_turn")}},
        {"result": {"type": "errored", "error": {"type": "error", "error": ERROR}}},
    ),
    "flat": (
        lambda name: {"response": name, "error": None},
        {"response": None, "error": "Timeout"},
    ),
}


@pytest.mark.parametrize("form", FAILURES)
def test_a_failed_request_is_named_and_counts_as_wrong_with_extract(form, suite, tmp_path):
    succeeded, failed = FAILURES[form]
    path = as_file(json_lines([*map(succeeded, NAMES[:11]), failed]), tmp_path)
    with pytest.raises(
        GlueDiagError, match=r"(?s)1 request failed\. On line 12.*extract=True"
    ) as error:
        load(path, suite)
    assert "labels=" not in str(error.value)
    assert outcome(path, suite, extract=True) == ([*CODES[:11], UNREAD], ["unparsed"])


def test_labels_is_not_suggested_for_a_piece_of_json(suite):
    with pytest.raises(GlueDiagError, match="extract=True") as error:
        load([*NAMES[:11], '{"detail": "Bad gateway"}'], suite)
    assert "labels=" not in str(error.value)


def test_the_warning_counts_the_cuts_and_stops_a_strict_run(suite_path, run, tmp_path):
    path = as_file(json_lines(batch(map(chat, REPLIES, REASONS))), tmp_path)
    result = run("score", path, "--suite", suite_path, "--extract", "--strict")
    assert result.code == 2
    assert "3 replies were cut off: on line 1, choices.finish_reason is 'length'" in result.err


def test_a_reasons_name_marks_the_header_of_a_csv_without_ids(suite, tmp_path):
    frame = pd.DataFrame({"content": REPLIES, "done": True, "done_reason": REASONS})
    path = as_file(frame.to_csv(index=False), tmp_path)
    assert outcome(path, suite, extract=True) == (WITH_CUTS, ["unparsed"])


@pytest.mark.parametrize(
    "beside",
    [{"api_response": list(map(chat, REPLIES, REASONS))}, {"finish": REASONS}],
    ids=["the whole response", "a short name"],
)
def test_a_reason_is_found_in_a_column_of_the_users_naming(beside, suite):
    run, warnings = load(pd.DataFrame({"response": REPLIES, **beside}), suite, extract=True)
    assert (run.answers.tolist(), warnings) == (WITH_CUTS, ["unparsed"])
