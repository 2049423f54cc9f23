"""Replies are found in the logs of chat models, and reasoning and prompts are not read."""

import json

import pytest
from one_model import (
    CODES,
    GOLD_NAMES,
    NAMES,
    PAIRS,
    as_file,
    cells,
    json_lines,
    lines,
    load,
    make_suite,
    read,
)

from glue_diag import GlueDiagError

THOUGHT = {"type": "thinking", "thinking": "Final answer: neutral"}

REPLIES = {
    "one a line": lambda: lines(f"{name.title()}, as the premise shows." for name in NAMES),
    "several lines each": lambda: cells(response=[f"Well,\n\nAnswer: {a}" for a in NAMES]),
    "beside gold": lambda: cells(gold=GOLD_NAMES, note="x", llama=[f"It is {a}." for a in NAMES]),
    "text generation": lambda: json.dumps(
        [
            [{"generated_text": [{"role": "user", "content": "Entailment?"}, reply]}]
            for reply in ({"role": "assistant", "content": f"{a}."} for a in NAMES)
        ]
    ),
    "batch api": lambda: json_lines(
        {
            "id": f"batch_req_{i}x",
            "custom_id": f"request-{i}",
            "response": {"status_code": 200, "body": {"choices": [{"message": {"content": a}}]}},
        }
        for i, a in PAIRS
    ),
    "content blocks": lambda: json_lines(
        {
            "custom_id": f"ex_{i}",
            "result": {
                "message": {"role": "assistant", "content": [THOUGHT, {"type": "text", "text": a}]}
            },
        }
        for i, a in PAIRS
    ),
    "candidates": lambda: json_lines(
        {
            "key": f"r{i}",
            "response": {
                "candidates": [
                    {
                        "content": {
                            "parts": [
                                {"text": "Final answer: neutral", "thought": True},
                                {"text": a},
                            ]
                        }
                    }
                ]
            },
        }
        for i, a in PAIRS
    ),
    "whole completions": lambda: json_lines(
        {"choices": [{"message": {"content": f"{a}."}}], "usage": {"completion_tokens": len(a) % 3}}
        for a in NAMES
    ),
}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return make_suite(tmp_path_factory.mktemp("suite"))


@pytest.mark.parametrize("form", REPLIES)
def test_replies_are_found_wherever_they_are_kept(form, suite, tmp_path):
    path = as_file(REPLIES[form](), tmp_path)
    assert read(path, suite, extract=True).answers.tolist() == CODES.tolist()


def test_option_letters_mean_what_labels_says(suite):
    replies = [f"Answer: {'CAB'[code]}" for code in CODES]
    order = "A:neutral,B:contradiction,C:entailment"
    assert read(replies, suite, labels=order, extract=True).answers.tolist() == CODES.tolist()
    with pytest.raises(GlueDiagError, match="is not a label"):
        read([reply[-1] for reply in replies], suite, extract=True)


def test_a_prompt_with_no_reply_counts_as_wrong(suite):
    prompt = {"role": "user", "content": f"For example: {NAMES[0]}"}
    chats = [[prompt], *([prompt, {"role": "assistant", "content": a}] for a in NAMES[1:])]
    run, warnings = load([{"messages": chat} for chat in chats], suite, extract=True)
    assert (run.answers.tolist(), warnings) == ([3, *CODES[1:]], ["unparsed"])


def test_a_failed_request_counts_as_wrong(suite):
    records = [{"response": None}, *({"response": {"body": a}} for a in NAMES[1:])]
    assert load(records, suite, extract=True)[0].answers.tolist() == [3, *CODES[1:]]


def test_two_way_replies_point_to_two_way(suite):
    replies = [f"Answer: {'not ' * bool(code)}entailment" for code in CODES]
    with pytest.raises(GlueDiagError, match="two_way=True"):
        load(replies, suite, extract=True)
    assert read(replies, suite.two_way(), extract=True).answers.tolist() == (CODES > 0).tolist()


def test_many_unread_replies_are_the_one_warning(suite):
    replies = ["No idea." if code else "entailment" for code in CODES]
    assert load(replies, suite, extract=True)[1] == ["unparsed"]
