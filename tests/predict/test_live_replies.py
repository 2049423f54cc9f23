"""Real models that answer in words: on a real server, and generating here."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from served import rows_of, sidecar

from made import write_rows

pytestmark = pytest.mark.models

SMOL, FLAN = "HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small"
PAIRS = [
    ["All cats purr.", "Some cats purr.", "entailment"],
    ["Some dogs bark.", "All dogs bark.", "neutral"],
    ["The shop closed at noon on Friday.", "The shop never closed.", "contradiction"],
]
ON_PAIRS = ["--suite", "pairs.tsv"]


@pytest.fixture(autouse=True)
def _pairs(run, monkeypatch):
    monkeypatch.delenv("GLUE_DIAG_OFFLINE")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    write_rows(Path("pairs.tsv"), ["premise", "hypothesis", "label"], PAIRS)


@pytest.fixture
def transformers_serve(_pairs, tmp_path):
    """The base URL of `transformers serve`, on loopback."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    program, log = Path(sys.executable).with_name("transformers"), tmp_path / "server.log"
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with log.open("w") as file:
        child = subprocess.Popen([program, "serve", SMOL, *options], stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 300
        while not is_up(f"http://127.0.0.1:{port}/health"):
            assert child.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        child.kill()
        child.wait()


def is_up(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=5).ok
    return False


def test_a_real_server_gives_the_replies_that_generate_does(run, transformers_serve, monkeypatch):
    Path("short.txt").write_text("Repeat this word and stop: neutral ({premise} {hypothesis})")
    common = [SMOL, *ON_PAIRS, "--max-tokens", 30, "--prompt", "default", "--prompt", "short.txt"]
    local = run("predict", *common, "--generate", "--device", "cpu", "-o", "local")
    assert local.code == 0, local.err
    monkeypatch.setenv("GLUE_DIAG_OFFLINE", "1")
    greedy = ["--request-field", "temperature=0"]
    served = run("predict", *common, "--endpoint", transformers_serve, *greedy, "-o", "served")
    assert served.code == 0, served.err
    for prompt in ("default.tsv", "short.tsv"):
        assert rows_of(f"served/{prompt}") == rows_of(f"local/{prompt}")

    rows = rows_of("served/default.tsv").values()
    assert all(row["reply"] for row in rows)
    right = sum(row["prediction"] == pair[2] for row, pair in zip(rows, PAIRS, strict=True))
    words = [*ON_PAIRS, "--metric", "accuracy", "--format", "json"]
    scores = run("score", "served/default.tsv", *words).json["scores"]
    assert (scores[0]["n"], scores[0]["value"]) == (3, pytest.approx(right / 3))

    wrong = run("predict", "no/such", "--endpoint", transformers_serve, *ON_PAIRS, "-o", "x.tsv")
    assert (wrong.code, "no/such" in wrong.err) == (2, True)


def test_an_encoder_decoder_writes_what_transformers_does(run):
    import transformers

    done = run("predict", FLAN, *ON_PAIRS, "--generate", "--device", "cpu", "-o", "out.tsv")
    assert done.code == 0, done.err
    tokenizer = transformers.AutoTokenizer.from_pretrained(FLAN)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(FLAN)
    for row, (premise, hypothesis, _) in zip(rows_of().values(), PAIRS, strict=True):
        prompt = sidecar()["prompt"].format(premise=premise, hypothesis=hypothesis)
        (tokens,) = network.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=50)
        expected = tokenizer.decode(tokens, skip_special_tokens=True)
        assert (row["reply"], row["finish_reason"]) == (expected, "stop")


def test_a_base_model_stops_at_the_end_of_its_line(run, tmp_path):
    from huggingface_hub import hf_hub_download

    base = tmp_path / "base"
    base.mkdir()
    # Without tokenizer_config.json, the checkpoint has no chat template.
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (base / name).symlink_to(hf_hub_download(SMOL, name))
    Path("list.txt").write_text("{premise} {hypothesis}\n1: one\n2: two\n3: three\n4:")
    words = [*ON_PAIRS, "--generate", "--device", "cpu", "--prompt", "list.txt", "-o", "out.tsv"]
    done = run("predict", base, *words)
    assert done.code == 0, done.err
    assert {(row["reply"], row["finish_reason"]) for row in rows_of().values()} == {
        ("four", "stop")
    }


def test_an_example_that_leaves_no_room_for_a_reply_gets_no_answer(run):
    rows = [PAIRS[0], ["Cats purr. " * 300, "Cats purr.", "entailment"]]
    write_rows(Path("pairs.tsv"), ["premise", "hypothesis", "label"], rows)
    done = run("predict", FLAN, *ON_PAIRS, "--generate", "--device", "cpu", "-o", "out.tsv")
    assert (done.code, list(rows_of())) == (2, ["0"])
    assert "leave no room in the model's 512" in done.err


def test_a_classifier_cannot_generate(run):
    done = run(
        "predict", "cross-encoder/nli-MiniLM2-L6-H768", *ON_PAIRS, "--generate", "-o", "o.tsv"
    )
    assert "writes no text" in done.err
