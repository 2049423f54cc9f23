"""With torch: where an answer is scored in a chat template, and templates that write the date."""

import hashlib
import json
import math
from datetime import date, datetime, timedelta
from unittest.mock import Mock

import pytest
from tiny_models import (
    ASKED,
    PAIRS,
    SHORT_PROMPT,
    SMALL,
    WORDS,
    by_definition,
    known_pairs,
    log_probabilities,
    make_network,
    make_tokenizer,
    save,
)

from glue_diag import GlueDiagError
from glue_diag.predict.chat import chat_text
from glue_diag.predict.labelling import predict_labels
from glue_diag.predict.language_model import LanguageModel

from made import LABELS, write_rows

pytestmark = pytest.mark.models


def template(start, finished, system=""):
    """After the user's message comes `start` for generating, or `finished` and then a reply."""
    reply = "" if finished is None else finished + "{{ messages[1].content }} </s>"
    return (
        f"<s> {system}{{{{ messages[0].content }}}} </s>"
        f"{{% if add_generation_prompt %}}{start}{{% else %}}{reply}{{% endif %}}"
    )


SWITCH = "<bot>{{ ' <think></think> ' if enable_thinking is false else ' ' }}"
CHANNEL = "<|start|>assistant<|channel|>final<|message|> "
EMPTY_THOUGHT = "<bot><think>\n\n</think>\n\n"
MOVED = {
    "an open thought that a finished turn drops": ("<bot> <think>\n", "<bot> "),
    "an open thought that a finished turn closes": ("<bot><think>\n", EMPTY_THOUGHT),
    "an open thought that a finished turn only closes": ("<bot><think> ", "<bot></think> "),
    "a thought opened in words": ("<bot> My reasoning : ", "<bot> "),
    "channels": ("<|start|>assistant", CHANNEL),
    "no start of a turn": ("", " <bot> "),
}
KEPT = {
    "plain": (" <bot> ", " <bot> ", " <bot> "),
    "a space before a finished reply": (" <bot>", " <bot> ", " <bot>"),
    "no finished turn": (" <bot> ", None, " <bot> "),
    "a finished turn that fails": (" <bot> ", "{{ raise_exception('no') }}", " <bot> "),
    "thinking turned off": (SWITCH, "<bot> ", "<bot> <think></think> "),
    "an empty thought only in a finished turn": ("<bot>", EMPTY_THOUGHT, "<bot>"),
    "a closed channel": ("<bot><|channel>thought<channel|> ", "<bot>", None),
}
CLOCK = "{{ strftime_now('%-d %b %Y') }} "
PLAIN, DATED = (template(" <bot> ", " <bot> ", system) for system in ("", CLOCK))
COMMAND = ("predict", "model", "--suite", "known.tsv", "--prompt", "p.txt", "-o", "out.tsv")


@pytest.fixture
def network():
    return make_network("LlamaForCausalLM", spread=0.3, **SMALL)


@pytest.fixture
def predict(tmp_path, network):
    def with_template(chat):
        folder = save(tmp_path / "model", network, make_tokenizer(chat))
        return predict_labels(folder, known_pairs(tmp_path), **ASKED)

    return with_template


def assert_scored_after(end, frame, network):
    assert frame.attrs["prompt"] == f"<s> {SHORT_PROMPT} </s>{end}"
    expected = by_definition(network, make_tokenizer(), "<s> {} </s>" + end)
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", MOVED)
def test_an_answer_is_scored_where_a_finished_turn_has_it(predict, network, kind):
    start, finished = MOVED[kind]
    frame = predict(template(start, finished))
    assert_scored_after(finished, frame, network)
    (warning,) = frame.attrs["warnings"]
    assert "with no thinking" in warning


@pytest.mark.parametrize("kind", KEPT)
def test_an_answer_that_opens_the_reply_is_scored_there(predict, network, kind):
    start, finished, end = KEPT[kind]
    frame = predict(template(start, finished))
    assert_scored_after(end or start, frame, network)
    assert frame.attrs["warnings"] == []


@pytest.mark.parametrize(
    "chat",
    [
        template("<bot><think>\n", None),
        template("<bot><think>\n", "<bot><think>\n"),
        template("<|start|>assistant", None),
        template("<bot>", "<bot>", "Reply as [THINK] a draft [/THINK] an answer. "),
    ],
)
def test_a_template_with_no_place_for_an_answer_is_refused(predict, chat):
    with pytest.raises(GlueDiagError, match="--generate"):
        predict(chat)


def test_a_model_that_opens_a_thought_by_itself_is_refused(tmp_path):
    tokenizer = make_tokenizer(template(" <bot> ", " <bot> "))
    tokenizer.add_tokens(["<think>"])
    network = make_network("PhiForCausalLM", spread=0.1, **SMALL | {"vocab_size": len(tokenizer)})
    network.lm_head.bias.data[len(WORDS)] = 10
    folder = save(tmp_path / "model", network, tokenizer)
    with pytest.raises(GlueDiagError, match=r"(?s)starts its reply with <think>.*--generate"):
        predict_labels(folder, known_pairs(tmp_path), **ASKED)


def test_a_template_that_reads_only_parts_gets_the_message(predict, network):
    chat = (
        "<s> {% for turn in messages %}{% for part in turn.content %}{{ part.text }}{% endfor %}"
        "{{ ' </s> <bot> ' if loop.first }}{% endfor %}"
    )
    assert_scored_after(" <bot> ", predict(chat), network)


@pytest.mark.parametrize("chat", ["<s> <bot>", "{{ raise_exception('A system message first.') }}"])
def test_a_template_that_cannot_show_the_message_is_refused(predict, chat):
    with pytest.raises(GlueDiagError, match="cannot hold one message from a user"):
        predict(chat)


def test_text_for_generating_keeps_the_templates_own_way_of_thinking():
    assert chat_text(make_tokenizer(template(SWITCH, None)), "cats") == "<s> cats </s><bot> "
    assert chat_text(make_tokenizer(DATED), "cats") == "<s> 26 Jul 2024 cats </s> <bot> "
    assert chat_text(make_tokenizer(), "cats") == "cats"


def test_a_run_resumes_after_midnight(run, network, tmp_path, monkeypatch):
    save(tmp_path / "model", network, make_tokenizer(DATED))
    known_pairs(tmp_path)
    clock = Mock(now=Mock(return_value=datetime(2030, 1, 1, 23, 59)))
    monkeypatch.setattr("transformers.utils.chat_template_utils.datetime", clock)
    score, batches = LanguageModel.score, []

    def until_midnight(self, batch):
        batches.append(batch)
        if len(batches) == 2:
            clock.now.return_value = datetime(2030, 1, 2)
            raise GlueDiagError("The power failed.", "Run again.")
        return score(self, batch)

    monkeypatch.setattr(LanguageModel, "score", until_midnight)
    (tmp_path / "p.txt").write_text(SHORT_PROMPT)
    assert run(*COMMAND).code != 0
    done = run(*COMMAND)
    assert (done.code, "Took 2 answers from an interrupted run" in done.err) == (0, True)
    assert "<s> 26 Jul 2024 " in (tmp_path / "out.tsv.json").read_text()


def write_released_journal(tmp_path, frame, scores):
    """What release 9109a3c left after one batch. `frame` has the template's text round a prompt."""
    suite, tokenizer = known_pairs(tmp_path), make_tokenizer()
    (tmp_path / "p.txt").write_text(SHORT_PROMPT)
    tokens, weights = hashlib.sha256(), hashlib.sha256()
    for premise, hypothesis in PAIRS:
        text = frame.format(SHORT_PROMPT.format(premise=premise, hypothesis=hypothesis))
        context, *answers = tokenizer([text, *LABELS], add_special_tokens=False).input_ids
        tokens.update(json.dumps({"context": context, "answers": answers}).encode())
    for name in ("config.json", "model.safetensors"):
        weights.update(hashlib.sha256((tmp_path / "model" / name).read_bytes()).digest())
    header = {
        "glue_diag_journal": 1,
        "model": "model",
        "revision": f"sha256:{weights.hexdigest()}",
        "kind": "causal",
        "dtype": "float32",
        "prompt": frame.format(SHORT_PROMPT),
        "classes": {label: label for label in LABELS},
        "suite": {"name": "known", "hash": suite.fingerprint, "n": 3},
        "tokens": tokens.hexdigest(),
    }
    batch = {"rows": [2], "scores": [scores], "seconds": 1.0}
    journal = tmp_path / "out.tsv.partial"
    journal.write_text(f"{json.dumps(header)}\n{json.dumps(batch)}\n")
    return journal


@pytest.mark.parametrize("dated", [False, True])
def test_a_released_journal_resumes_with_the_date_that_it_began_on(run, network, tmp_path, dated):
    day = date.today() - timedelta(days=3)
    system = f"{day.day} {day:%b %Y} " if dated else ""
    save(tmp_path / "model", network, make_tokenizer(DATED if dated else PLAIN))
    write_released_journal(tmp_path, f"<s> {system}{{}} </s> <bot> ", [0.0, 0.0, math.log(2)])
    assert "Took 1 answer from an interrupted run" in run(*COMMAND).err
    assert (tmp_path / "out.tsv").read_text().endswith("contradiction\t0.25\t0.25\t0.5\n")
    prompt = json.loads((tmp_path / "out.tsv.json").read_text())["prompt"]
    assert prompt == f"<s> {system}{SHORT_PROMPT} </s> <bot> "


def test_a_folder_keeps_a_finished_file_that_has_another_date(run, network, tmp_path):
    save(tmp_path / "model", network, make_tokenizer(DATED))
    journal = write_released_journal(tmp_path, "<s> 1 Aug 2025 {} </s> <bot> ", [0.0, 0.0, 1.0])
    (tmp_path / "out").mkdir()
    journal.rename(tmp_path / "out/known.tsv.partial")
    write_rows(tmp_path / "other.tsv", ["premise", "hypothesis"], PAIRS[:2])
    for _ in ("the resumed run", "its repeat, with nothing left to do"):
        assert run(*COMMAND[:-1], "out", "--suite", "other.tsv").code == 0
        assert "<s> 1 Aug 2025 " in (tmp_path / "out/known.tsv.json").read_text()


@pytest.mark.parametrize(
    ("chat", "frame", "message"),
    [
        (template(*MOVED["channels"]), "<s> {} </s><|start|>assistant", "at the wrong place"),
        (
            template("<bot> <think>\n", "<bot> ", CLOCK),
            "<s> 1 Aug 2025 {} </s><bot> <think>\n",
            "at the wrong place",
        ),
        (DATED, "<s> 1 Aug 2025 very {} </s> <bot> ", "differs from this one in its prompt"),
    ],
)
def test_a_released_journal_of_other_scores_is_refused_and_kept(
    run, network, tmp_path, chat, frame, message
):
    save(tmp_path / "model", network, make_tokenizer(chat))
    journal = write_released_journal(tmp_path, frame, [0.0, 0.0, 1.0])
    before = journal.read_bytes()
    assert message in run(*COMMAND).err
    assert journal.read_bytes() == before
    assert not (tmp_path / "out.tsv").exists()
