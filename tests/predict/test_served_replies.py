"""What `predict --endpoint` sends, what it writes, and how that file is scored."""

import sys
from pathlib import Path

import pytest
from chat_server import completion, error
from served import KEY, ROWS, asked, number_in, right, rows_of, sidecar, write_suite

from glue_diag.readers import delimited, limits

from made import LABELS


def accuracy(done):
    return done.json["scores"][0]["value"]


def test_a_file_of_replies_is_scored_with_no_flag_and_no_finding(predict, score, server):
    done = predict()
    assert done.code == 0, done.err
    assert "Tokens: 360 in the prompts and 48 in the replies." in done.out
    assert asked(server) == list(range(ROWS))
    assert rows_of()["r4"] == {
        "index": "r4",
        "prediction": "neutral",
        "reply": "I read both.\nAnswer: **neutral**",
        "reasoning": "",
        "finish_reason": "stop",
        "prompt_tokens": "30",
        "completion_tokens": "4",
    }
    record = sidecar()
    assert record["usage"] == {"prompt_tokens": 360, "completion_tokens": 48}
    assert (record["endpoint"], record["served_as"]) == (server.url, ["served-1"])
    scored = score()
    assert (accuracy(scored), scored.err) == (1, "")


def test_a_request_has_only_what_was_asked_for(predict, server):
    predict("--limit", 1)
    request = server.requests[0]
    assert (request.path, request.headers["authorization"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
    )
    assert request.body.keys() == {"model", "messages"}
    fields = ["temperature=0", "reasoning_effort=low", 'chat_template_kwargs={"x": false}']
    predict("--limit", 1, "--max-tokens", 9, *(f"--request-field={f}" for f in fields), out="b.tsv")
    assert server.requests[-1].body | {"messages": []} == {
        "model": "m",
        "messages": [],
        "max_tokens": 9,
        "temperature": 0,
        "reasoning_effort": "low",
        "chat_template_kwargs": {"x": False},
    }


def test_a_server_that_refuses_max_tokens_gets_the_newer_field(predict, server):
    refusal = error(400, "'max_tokens' is not for this model.", code="unsupported_parameter")
    server.respond = lambda request: refusal if "max_tokens" in request.body else right(request)
    assert predict("--max-tokens", 9).code == 0
    limits = [request.body.get("max_completion_tokens") for request in server.requests]
    assert limits == [None] + [9] * ROWS


def test_refusals_and_cut_off_replies_are_unparsed_and_count_as_wrong(predict, score, server):
    odd = {
        0: completion("entailment", "length"),
        1: completion(None, refusal="I won't say neutral."),
        2: completion("contradiction", "content_filter"),
        3: completion("<think>It is entailment"),
        4: completion("Hard to tell."),
        5: completion(None, "length", reasoning_content="Answer: contradiction"),
    }
    server.respond = lambda request: odd.get(number_in(request)) or right(request)
    done = predict()
    assert done.code == 0
    assert "6 of 12 replies give no label" in done.err
    assert "2 reached the limit" in done.err
    rows = rows_of()
    assert [n for n in range(ROWS) if rows[f"r{n}"]["prediction"] == "(unparsed)"] == list(odd)
    assert rows["r1"]["reply"] == "I won't say neutral."
    scored = score()
    assert accuracy(scored) == 0.5
    assert "warning [unparsed]" in scored.err
    predict()
    assert len(server.requests) == ROWS


@pytest.mark.parametrize(
    "message",
    [
        {"content": "neutral", "reasoning_content": "Maybe entailment."},
        {"content": "neutral", "reasoning": "Maybe entailment."},
        {
            "content": [
                {"type": "thinking", "thinking": [{"type": "text", "text": "Maybe entailment."}]},
                {"type": "text", "text": "neutral"},
            ]
        },
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(predict, server, message):
    server.respond = lambda request: completion(**message)
    predict("--limit", 1)
    kept = {(row["prediction"], row["reply"], row["reasoning"]) for row in rows_of().values()}
    assert kept == {("neutral", "neutral", "Maybe entailment.")}


def test_any_text_survives_the_file_and_a_second_run(predict, score, server):
    awkward = [
        '"',
        '"a\tb"\r\n',
        "\t\t\t\n" * 9,
        "=1+1 \x1b[31m é 😀\r",
        "x" * 140_000,
        " {'a': 1}",
    ]

    def text(number):
        return f"{awkward[number % 6]}\nAnswer: {LABELS[number % 3]}"

    server.respond = lambda request: completion(text(number_in(request)))
    predict("--limit", 5)
    assert predict().code == 0
    assert accuracy(score()) == 1
    content = Path("out.tsv").read_bytes().decode()
    assert all(text(number).replace('"', '""') in content for number in range(ROWS))


def test_characters_that_no_text_file_holds_are_replaced(predict, server):
    server.respond = lambda request: completion("a\0b\ud83d\nAnswer: neutral")
    predict("--limit", 1)
    assert {row["reply"] for row in rows_of().values()} == {"a\ufffdb\ufffd\nAnswer: neutral"}


def test_own_answer_words_and_two_way_labels_are_read(predict, server):
    server.respond = lambda request: completion(("Yes.", "maybe", "No")[number_in(request) % 3])
    words = ["--labels", "yes:entailment,maybe:neutral,no:contradiction"]
    predict(*words)
    assert "Answer yes, maybe or no." in server.requests[0].message
    assert [row["prediction"] for row in rows_of().values()] == list(LABELS) * 4
    server.respond = right
    predict("--two-way", out="two.tsv")
    merged = ["entailment", "not_entailment", "not_entailment"] * 4
    assert [row["prediction"] for row in rows_of("two.tsv").values()] == merged


def test_a_trial_asks_about_whole_families_and_the_full_run_reuses_it(predict, score, server):
    done = predict("--limit", 2)
    assert len({number // 2 for number in asked(server)}) == 2
    assert "Labelled 4 of 12 examples" in done.out
    assert "would take about 360 and 48" in done.out
    assert done.out.endswith("--partial\n")
    assert (score().code, accuracy(score("--partial"))) == (2, 1)
    assert predict().code == 0
    assert asked(server) == list(range(ROWS))
    assert list(rows_of()) == [f"r{n}" for n in range(ROWS)]
    assert sidecar()["usage"]["prompt_tokens"] == 30 * ROWS


def test_several_prompts_give_a_folder_that_the_printed_command_scores(predict, run, server):
    Path("mine.txt").write_text("{premise} {hypothesis} {labels}?\n")
    names = ["default", "defined", "conversational", "mine.txt"]
    done = predict(*(f"--prompt={name}" for name in names), out="m")
    assert done.code == 0, done.err
    assert len({request.message for request in server.requests}) == 4 * ROWS
    assert "- neutral: the second sentence could be" in sidecar("m/defined.tsv")["prompt"]
    assert sidecar("m/mine.tsv")["prompt"] == "{premise} {hypothesis} " + (
        "entailment, neutral or contradiction?"
    )
    assert "report 'm/{prompt}.tsv' --over prompt --suite own.tsv" in done.out
    words = ["m/{prompt}.tsv", "--over", "prompt", "--suite", "own.tsv", "--resamples", 100]
    (model,) = run("score", *words, "--format", "json").json["models"]
    assert (model["name"], len(model["files"])) == ("m", 4)


def test_several_prompts_and_suites_give_a_folder_for_each_prompt(predict, run):
    write_suite("more.tsv", 14)
    done = predict("--suite", "more.tsv", "--prompt", "default", "--prompt", "defined", out="m")
    names = "default/own.tsv, default/more.tsv, defined/own.tsv and defined/more.tsv"
    assert f"m has {names}" in done.out
    words = ["m/{prompt}", "--over", "prompt", "--suite", "own.tsv", "--suite", "more.tsv"]
    assert len(run("score", *words, "--resamples", 100, "--format", "json").json["suites"]) == 2


def test_a_server_that_changes_model_in_mid_run_is_named(predict, server):
    server.respond = lambda request: completion("neutral", model=f"v{number_in(request) % 2}")
    assert "answered as 'v0' and 'v1'" in predict().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--request-field", "stream=true"], "cannot set stream"),
        (["--request-field", "sk-secret"], "not written as NAME=VALUE"),
        (["--request-field", "think=False"], "not JSON"),
        (["--request-field", "max_tokens=5", "--max-tokens", 5], "Keep one"),
        (["--device", "cpu"], "--device is for a local model"),
        (["--submission"], "would throw the model's replies away"),
        (["--prompt", "defind"], "Did you mean 'defined'?"),
        (["--prompt", "default", "--prompt", "defined"], "there are several prompts"),
        (["--prompt", "default", "--prompt", "a/Default.txt"], "Two prompts are called"),
        (["--endpoint", "localhost:8000/sk-secret"], "starts with http://"),
        (["--endpoint", ""], "starts with http://"),
    ],
)
def test_a_mistake_in_the_options_costs_no_request(predict, server, words, message):
    done = predict(*words)
    assert (done.code, server.requests) == (2, [])
    assert message in done.err
    assert "sk-secret" not in done.err


@pytest.mark.parametrize("flag", ["--limit", "--max-tokens", "--concurrency"])
def test_an_option_that_would_do_nothing_is_refused(run, flag):
    done = run("predict", "m", "-o", "out.tsv", flag, 2)
    assert (done.code, f"{flag} has a use only with --endpoint" in done.err) == (2, True)


def test_without_the_sdk_the_extra_is_named(predict, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert 'pip install ".[api]"' in predict().err


def test_an_answer_that_the_server_took_for_reasoning_is_pointed_out(predict, server):
    server.respond = lambda request: completion(None, reasoning_content="entailment")
    assert f"In {ROWS}, the server sent reasoning and no answer." in predict().err


@pytest.mark.parametrize("bulk_bytes", [1, 1 << 30])
def test_a_model_that_loops_for_longer_than_a_cell_may_be_is_still_scored(
    predict, score, server, monkeypatch, bulk_bytes
):
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 1000)
    monkeypatch.setattr(delimited, "_BULK_BYTES", bulk_bytes)
    looping = completion(None, "length", reasoning="Wait.\ta\tb\tc\td\te\tf\n" * 200)
    server.respond = lambda request: looping if number_in(request) == 3 else right(request)
    predict()
    done = score()
    assert done.code == 0
    assert "1 of 12 replies" in done.out + done.err
