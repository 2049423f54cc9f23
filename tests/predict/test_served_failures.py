"""`predict --endpoint` loses no reply, pays for none twice, and gives away no key."""

import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path
from unittest.mock import Mock

import pytest
from chat_server import DROP, completion, error
from made_model import MadeModel
from served import KEY, ROWS, asked, number_in, right, rows_of, sidecar, write_suite

from glue_diag.predict.words import asking_job, endpoint


def everything_written():
    return "".join(path.read_text() for path in Path().glob("out*"))


def test_passing_faults_are_retried_and_no_reply_is_asked_for_again(predict, server):
    faults = {0: [error(429)] * 2, 1: [error(500), error(503)], 2: [DROP]}

    def respond(request):
        waiting = faults.get(number_in(request))
        return waiting.pop() if waiting else right(request)

    server.respond = respond
    assert predict().code == 0
    assert Counter(asked(server)) == dict.fromkeys(range(ROWS), 1) | {0: 3, 1: 3, 2: 2}
    assert sidecar()["unparsed"] == 0


def test_retry_after_is_obeyed(predict, server, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    busy = [(*error(429), {"Retry-After": "7"})]
    server.respond = lambda request: busy.pop() if busy else right(request)
    assert predict("--limit", 1).code == 0
    assert 7 in waits


@pytest.mark.parametrize(
    "fault",
    [
        error(500),
        error(400, "The prompt was blocked.", code="content_filter"),
        (200, {"error": {"message": "The provider is down."}}),
        completion("entailment", "error"),
        completion("It is entailment, or", "insufficient_system_resource"),
        completion("", None),
    ],
)
@pytest.mark.parametrize("at_first", [True, False])
def test_a_row_that_keeps_failing_is_left_for_the_next_run(predict, score, server, fault, at_first):
    def failing():
        return number_in(server.requests[0 if at_first else 1]) if server.requests[1:] else None

    def respond(request):
        is_first = at_first and len(server.requests) == 1
        return fault if is_first or number_in(request) == failing() else right(request)

    server.respond = respond
    done, row = predict("--concurrency", 1), failing()
    assert done.code == 2
    assert f"1 example got no reply. The ids that out.tsv lacks: r{row}." in done.err
    assert len(rows_of()) == ROWS - 1
    assert "1 id missing" in score().err
    server.respond, server.requests = right, []
    assert predict().code == 0
    assert (asked(server), len(rows_of())) == ([row], ROWS)


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (error(401, f"Wrong key: {KEY[:9]}***"), "refused the key in OPENAI_API_KEY"),
        (error(403, f"{KEY} may not use m"), "refused the key in OPENAI_API_KEY"),
        (error(404, "No such model"), "has no model 'm'"),
        (error(400, "m is not a valid model ID"), "m is not a valid model ID"),
        ((422, {"detail": "Unexpected fields"}), "Unexpected fields"),
        (error(402), "no credit"),
        ((200, "<html>Welcome</html>"), "does not answer as a chat API"),
    ],
)
def test_a_wrong_setting_stops_at_the_first_request(predict, server, response, message):
    server.respond = lambda request: response
    done = predict()
    assert (done.code, len(server.requests), list(Path().glob("out*"))) == (2, 1, [])
    assert message in done.err
    assert KEY[:9] not in done.err


def test_a_server_that_is_not_running_is_named(predict, monkeypatch):
    monkeypatch.setattr(endpoint, "RETRIES", 0)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        assert f"{url} cannot be reached" in predict(url=url).err


def test_a_server_that_goes_down_stops_the_run_and_its_replies_are_kept(
    predict, server, monkeypatch
):
    monkeypatch.setattr(endpoint, "RETRIES", 0)
    write_suite(rows=30)
    server.respond = lambda request: right(request) if len(server.requests) <= 3 else error(502)
    done = predict("--concurrency", 1)
    assert (done.code, len(server.requests)) == (2, 3 + 16)
    assert "out.tsv has the 3 replies so far" in done.err
    assert len(rows_of()) == 3
    server.respond, server.requests = right, server.requests[:3]
    assert predict().code == 0
    assert asked(server) == list(range(30))


def test_rows_that_always_fail_do_not_keep_a_resumed_run_from_the_others(predict, server):
    write_suite(rows=60)
    server.respond = lambda request: error(400) if number_in(request) % 2 else right(request)
    predict("--limit", 20, "--concurrency", 1)
    assert len(rows_of()) == 20
    predict("--concurrency", 1)
    assert set(rows_of()) == {f"r{n}" for n in range(0, 60, 2)}


@pytest.mark.parametrize(("max_tokens", "requests"), [(4096, 1), (4000, ROWS)])
def test_a_limit_that_fills_the_context_is_told_from_a_long_example(
    predict, server, max_tokens, requests
):
    refused = error(400, "max_tokens is too large: the maximum context length is 4096 tokens.")
    server.respond = lambda request: refused
    assert (predict("--max-tokens", max_tokens).code, len(server.requests)) == (2, requests)


def test_two_deployments_on_one_host_are_not_taken_for_one_model(predict, server):
    large, small = (server.url.replace("v1", f"deployments/{name}") for name in ("large", "small"))
    predict(url=large)
    assert "differs from this one in its endpoint path." in predict(url=small).err
    assert "Kept 12 examples" in predict(url=large).out


def test_a_kill_repeats_at_most_the_requests_under_way(predict, server):
    answered, held, release = [], threading.Semaphore(0), threading.Event()
    places = threading.Semaphore(5)

    def respond(request):
        if places.acquire(blocking=False):
            answered.append(number_in(request))
        else:
            held.release()
            release.wait(60)
        return right(request)

    server.respond = respond
    words = ["predict", "m", "--endpoint", server.url, "--suite", "own.tsv", "-o", "out.tsv"]
    child = subprocess.Popen([sys.executable, "-m", "glue_diag", *words, "--concurrency", "3"])
    try:
        assert all(held.acquire(timeout=60) for _ in range(3))
    finally:
        child.kill()
        child.wait()
        release.set()
    assert len(server.requests) == 5 + 3
    server.respond, server.requests = right, []
    assert "Took 5 replies" in predict().err
    assert sorted(answered + asked(server)) == list(range(ROWS))
    assert sidecar()["usage"]["completion_tokens"] == 4 * ROWS


def test_a_finished_run_is_kept_and_another_never_replaces_it(predict, run, server, monkeypatch):
    predict()
    before = everything_written()
    assert "Kept 12 examples" in predict().out
    for done, difference in (
        (predict(model="other"), "model"),
        (predict("--prompt", "defined"), "prompt"),
        (predict("--max-tokens", 5), "max tokens"),
        (predict("--request-field", "seed=1"), "request fields"),
        (predict(url=server.url.replace("v1", "v2")), "endpoint"),
    ):
        assert f"differs from this one in its {difference}." in done.err
    MadeModel(monkeypatch)
    assert "in its method" in run("predict", "m", "--suite", "own.tsv", "-o", "out.tsv").err
    assert (len(server.requests), everything_written()) == (ROWS, before)
    Path("out.tsv").write_text(Path("out.tsv").read_text().replace("neutral", "entailment"))
    assert "has changed since" in predict().err
    assert "asks for its replies again" in predict().err


def test_scoring_labels_does_not_wipe_a_journal_of_replies(predict, run, server, monkeypatch):
    monkeypatch.setattr(asking_job, "write_predictions", Mock(side_effect=KeyboardInterrupt))
    predict()
    assert [path.name for path in Path().glob("out*")] == ["out.tsv.partial"]
    before = everything_written()
    MadeModel(monkeypatch)
    assert "in its method" in run("predict", "m", "--suite", "own.tsv", "-o", "out.tsv").err
    assert everything_written() == before
    assert "I read both." in before


def test_no_secret_is_printed_or_written(predict, server):
    url = server.url.replace("//", "//me:hunter22@").replace("/v1", "/pathsecret/v1?key=a%2Bquery")

    def respond(request):
        if number_in(request) == 5:
            return error(500, f"{request.path} hunter22 {KEY} {request.body['api_key']}")
        return right(request)

    server.respond = respond
    fields = ["api_key=fieldsecret", 'fallbacks=[{"api_key": "listsecret"}]']
    done = predict("--request-field", fields[0], "--request-field", fields[1], url=url)
    assert server.requests[0].path == "/pathsecret/v1/chat/completions?key=a%2Bquery"
    assert "HTTP 500" in done.err
    shown = done.out + done.err + everything_written()
    secrets = (KEY, "hunter22", "pathsecret", "query", "fieldsecret", "listsecret")
    assert [secret for secret in secrets if secret in shown] == []


def test_a_server_that_needs_no_key_is_asked_without_one(predict, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert predict("--limit", 1).code == 0


def test_a_key_with_a_line_break_in_it_is_refused_unseen(predict, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-one\ntwo")
    done = predict()
    assert ("holds a line break" in done.err, "sk-one" in done.err) == (True, False)
