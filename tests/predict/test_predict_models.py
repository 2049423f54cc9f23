"""With torch: public checkpoints, and tiny ones made here."""

import json
import re
import shutil
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from made_collection import write_collection
from tiny_models import SMALL, WORDS, make_network, make_tokenizer, save

from glue_diag import GlueDiagError, load_suite
from glue_diag.predict.labelling import predict_labels
from glue_diag.predict.model_setup import ModelSetup, scorers_for

from made import LABELS, write_rows

pytestmark = pytest.mark.models

MINILM = "cross-encoder/nli-MiniLM2-L6-H768"
FLAN, SMOL = "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT = "<s> {{ messages[0].content }} </s>{% if add_generation_prompt %} <bot> {% endif %}"
PROMPT = (
    "Premise: {}\nHypothesis: {}\nWhat is the relation of the premise to the hypothesis? "
    "Answer entailment, neutral or contradiction.\nAnswer:"
)


@pytest.fixture
def online(monkeypatch):
    monkeypatch.delenv("GLUE_DIAG_OFFLINE")


@pytest.fixture
def pairs(tmp_path):
    """The first two have one length, and so share a batch."""
    rows = [["All cats purr.", "Some cats purr."], ["Some cats purr.", "All cats purr."]]
    rows += [["The shop closed at noon on Friday.", "The shop never closed."]]
    return load_suite(write_rows(tmp_path / "pairs.tsv", ["premise", "hypothesis"], rows))


@pytest.fixture
def tiny(tmp_path, capsys):
    """Save a one-layer model of this architecture, with a tokenizer of a dozen words."""

    def save_model(architecture, *, trained=True, chat=None, labels=LABELS, **options):
        named = {"id2label": dict(enumerate(labels))}
        network = make_network(architecture, trained=trained, **SMALL, **named, **options)
        folder = save(tmp_path / "tiny", network, make_tokenizer(chat))
        capsys.readouterr()
        return folder

    return save_model


def load_scorer(setup, suite):
    (scorer,) = scorers_for(setup, [suite])
    scorer.load()
    return scorer


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


def probabilities(frame):
    return frame[[f"p_{label}" for label in LABELS]].to_numpy()


def plain_likelihoods(name, suite):
    """The definition, one example and one answer at a time, from transformers' own loss."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    kind = transformers.AutoModelForSeq2SeqLM if name == FLAN else transformers.AutoModelForCausalLM
    network = kind.from_pretrained(name, dtype=torch.float32).eval()

    def likelihood(prompt, label):
        if name == FLAN:
            inputs, targets = tokenizer(prompt).input_ids, tokenizer(label).input_ids
        else:
            context = [0, *tokenizer(prompt, add_special_tokens=False).input_ids]
            if tokenizer.chat_template:
                chat = [{"role": "user", "content": prompt}]
                context = tokenizer.apply_chat_template(chat, add_generation_prompt=True).input_ids
            answer = tokenizer(label, add_special_tokens=False).input_ids
            inputs, targets = context + answer, [-100] * len(context) + answer
        with torch.no_grad():
            loss = network(input_ids=torch.tensor([inputs]), labels=torch.tensor([targets])).loss
        return -loss.item() * sum(token != -100 for token in targets)

    prompts = [PROMPT.format(*pair) for pair in zip(*suite.texts.values(), strict=True)]
    scores = np.exp([[likelihood(prompt, label) for label in LABELS] for prompt in prompts])
    return scores / scores.sum(axis=1, keepdims=True)


def test_minilm_repeats_its_reference_answers_on_the_official_set(run, real, online, tmp_path):
    done = run("predict", MINILM, "-o", "AX.tsv")
    assert (done.code, done.err) == (0, "")
    ours = pd.read_csv(tmp_path / "AX.tsv", sep="\t")
    theirs = pd.read_csv(real("nli-MiniLM2-L6-H768"), sep="\t")
    assert (ours.prediction == theirs.prediction).sum() >= 1100
    # One sentence ends in a space in diagnostic-full.tsv. The reference kept it; suites drop it.
    apart = abs(probabilities(ours) - probabilities(theirs)).max(axis=1) > 1e-3
    assert set(np.flatnonzero(apart)) <= {688, 689}
    assert run("score", "AX.tsv", "-f", "json").json["findings"] == []
    revision = json.loads((tmp_path / "AX.tsv.json").read_text())["revision"]
    assert re.fullmatch("[0-9a-f]{40}", revision)


def test_minilm_repeats_its_reference_answers_on_a_sample_of_the_battery(
    run, battery, reference, online, tmp_path
):
    generator, flags = np.random.default_rng(0), []
    for suite in battery:
        sample = suite.take(np.sort(generator.choice(len(suite), 12, replace=False)))
        gold = [sample.labels[label] for label in sample.gold]
        rows = zip(sample.ids, *sample.texts.values(), gold, strict=True)
        write_rows(tmp_path / f"{suite.name}.tsv", ["id", *sample.texts, "label"], list(rows))
        flags += ["--suite", f"{suite.name}.tsv"]
    assert run("predict", MINILM, *flags, "-o", "out").code == 0

    stored = reference / "data/predictions/battery/nli-MiniLM2-L6-H768"
    for suite in battery:
        ours, theirs = (
            pd.read_csv(folder / f"{suite.name}.tsv", sep="\t", index_col=0)
            for folder in (tmp_path / "out", stored)
        )
        theirs = theirs.loc[ours.index]
        answers = theirs.prediction.where(theirs.prediction.isin(suite.labels), "not_entailment")
        assert (len(ours), ours.prediction.tolist()) == (12, answers.tolist())
        # The reference kept the spaces around a sentence, which move one probability by 0.004.
        assert probabilities(ours) == pytest.approx(probabilities(theirs), abs=0.01)


@pytest.mark.parametrize("name", [FLAN, SMOL])
def test_batched_and_single_scores_agree_with_the_definition(online, pairs, name):
    batched, single = (predict_labels(name, pairs, batch_size=size) for size in (32, 1))
    expected = pytest.approx(np.log(plain_likelihoods(name, pairs)), abs=2e-3)
    assert np.log(probabilities(batched)) == expected
    assert np.log(probabilities(single)) == expected
    assert ("<|im_start|>assistant" in batched.attrs["prompt"]) == (name == SMOL)


def test_a_model_with_no_chat_template_gets_its_start_token_and_no_end_token(tiny, pairs):
    folder = tiny("LlamaForCausalLM")
    expected = np.log(plain_likelihoods(folder, pairs))
    assert np.log(probabilities(predict_labels(folder, pairs))) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("chat", "end"), [(None, "Answer :"), (CHAT, "Answer : </s> <bot>")])
def test_truncation_spares_the_question_and_the_templates_end(tiny, pairs, chat, end):
    scorer = load_scorer(ModelSetup(str(tiny("LlamaForCausalLM", chat=chat))), pairs)
    (item,) = scorer.encode([{"premise": "cats " * 500, "hypothesis": "purr"}])
    text = " ".join(WORDS[token] for token in item.tokens["context"])
    assert (item.truncated, item.length) == (True, 40)
    assert text.endswith(f"contradiction <unk> {end}")
    assert (text.count("<s>"), text.count("purr")) == (1, 1)
    assert np.isfinite(scorer.score([item])).all()


def test_one_load_of_a_language_model_serves_each_suites_labels(run, tiny, tmp_path, monkeypatch):
    from transformers import AutoModelForCausalLM

    tiny("LlamaForCausalLM")
    write_collection(tmp_path)
    load = Mock(wraps=AutoModelForCausalLM.from_pretrained)
    monkeypatch.setattr(AutoModelForCausalLM, "from_pretrained", load)
    for _ in ("the run", "its repeat, with nothing left to do"):
        assert run("predict", "tiny", "--suite", "both.toml", "-o", "out").code == 0
        assert load.call_count == 1
    answers = {
        "rain": "entailment, neutral or contradiction",
        "pets": "entailment or not entailment",
    }
    for name, words in answers.items():
        sidecar = json.loads((tmp_path / f"out/{name}.tsv.json").read_text())
        assert f"Answer {words}." in sidecar["prompt"]
        run("predict", "tiny", "--suite", f"{name}.tsv", "-o", "alone.tsv")
        assert (tmp_path / "alone.tsv").read_text() == (tmp_path / f"out/{name}.tsv").read_text()
    (tmp_path / "p.txt").write_text("{premise} {hypothesis} Answer:")
    refused = run("predict", "tiny", "--suite", "both.toml", "-o", "out", "--prompt", "p.txt")
    assert "differs from this one in its prompt." in refused.err


def test_a_prompt_longer_than_the_model_takes_is_refused(tiny, pairs):
    with pytest.raises(GlueDiagError, match="no room for an example in the 40 tokens"):
        predict_labels(tiny("LlamaForCausalLM"), pairs, prompt="cats " * 40 + "{premise}")


def test_a_prompt_that_leaves_a_sentence_out_gets_a_warning(tiny, pairs):
    frame = predict_labels(tiny("LlamaForCausalLM"), pairs, prompt="{hypothesis} Answer:")
    assert frame.attrs["warnings"] == ["The prompt has no {premise}, so the model never saw it."]


def test_an_answer_that_could_never_win_is_refused(tiny, pairs):
    with pytest.raises(GlueDiagError, match="'very cats' starts with the tokens of 'very'"):
        predict_labels(tiny("LlamaForCausalLM"), pairs, labels="very:e,very cats:n,purr:c")


def test_a_classifier_truncates_to_the_positions_that_it_has(run, tiny, tmp_path):
    tiny("RobertaForSequenceClassification", labels=["bad", "good"])
    rows = [["cats " * 36, "good"], ["cats " * 37, "bad"], ["purr", "bad"]]
    write_rows(tmp_path / "s.tsv", ["text", "label"], rows)
    done = run("predict", "tiny", "--suite", "s.tsv", "-o", "out.tsv")
    assert done.err.startswith("warning [truncated]: Shortened 1 example to fit the model's 38 ")
    assert str(tmp_path) not in (tmp_path / "out.tsv.json").read_text()
    assert run("score", "out.tsv", "--suite", "s.tsv", "-f", "json").json["findings"] == []


def test_a_special_token_in_a_sentence_is_only_text(tiny, pairs):
    scorer = load_scorer(ModelSetup(str(tiny("RobertaForSequenceClassification"))), pairs)
    (item,) = scorer.encode([{"premise": "cats </s> purr", "hypothesis": "cats"}])
    assert item.tokens["input_ids"].count(WORDS.index("</s>")) == 2


def test_a_decoder_classifier_needs_no_padding_token(tiny, pairs):
    folder = tiny("LlamaForSequenceClassification")
    batched, single = (predict_labels(folder, pairs, batch_size=size) for size in (32, 1))
    assert probabilities(batched) == pytest.approx(probabilities(single), abs=1e-5)


def test_numbered_classes_need_labels(tiny, pairs):
    folder = tiny("RobertaForSequenceClassification", labels=["LABEL_0", "LABEL_1", "LABEL_2"])
    with pytest.raises(GlueDiagError, match="labels="):
        predict_labels(folder, pairs)
    forward, backward = (predict_labels(folder, pairs, labels=o) for o in (LABELS, LABELS[::-1]))
    assert probabilities(forward) == pytest.approx(probabilities(backward)[:, ::-1])


def test_a_two_way_model_runs_with_two_way(tiny, companion):
    folder = tiny("RobertaForSequenceClassification", labels=["entailment", "not_entailment"])
    frame = predict_labels(folder, companion.take(np.arange(4)), two_way=True)
    assert list(frame.columns[2:]) == ["p_entailment", "p_not_entailment"]


@pytest.mark.parametrize("fault", ["no head", "missing", "resized", "saved untrained"])
def test_a_freshly_initialised_head_is_refused(tiny, pairs, fault):
    if fault in ("no head", "missing"):
        folder = tiny("RobertaForMaskedLM")
    else:
        folder = tiny("RobertaForSequenceClassification", trained=fault == "resized")
    if fault == "missing":
        edit_config(folder, architectures=["RobertaForSequenceClassification"])
    if fault == "resized":
        edit_config(folder, id2label={"0": "a", "1": "b"})
    with pytest.raises(GlueDiagError, match="freshly initialised"):
        predict_labels(folder, pairs)


def test_a_folders_revision_follows_its_weights(tiny, pairs):
    revisions = [
        predict_labels(tiny("LlamaForCausalLM", trained=trained), pairs).attrs["revision"]
        for trained in (True, False, True)
    ]
    assert revisions[0] == revisions[2] != revisions[1]


def test_a_models_own_code_is_run_only_when_asked(run, tiny, pairs, tmp_path, monkeypatch):
    folder = tiny("RobertaForSequenceClassification")
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "m"))
    monkeypatch.syspath_prepend(tmp_path / "m")
    (folder / "own.py").write_text(
        "import transformers\n"
        "open('ran', 'w').close()\n"
        "class Config(transformers.RobertaConfig):\n"
        "    model_type = 'own'\n"
        "class Model(transformers.RobertaForSequenceClassification):\n"
        "    config_class = Config\n"
    )
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    edit_config(folder, model_type="own", auto_map=classes)
    command = ("predict", "tiny", "--suite", "pairs.tsv", "-o", "out.tsv")
    assert "add --trust-remote-code" in run(*command).err
    assert not (tmp_path / "ran").exists()
    assert run(*command, "--trust-remote-code").code == 0
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "abacus"}, "device 'abacus' cannot be used"),
        ({"prompt": "{premise}"}, "takes no prompt"),
        ({"revision": "main"}, "has no revisions"),
    ],
)
def test_options_that_do_not_apply_are_refused(tiny, pairs, options, message):
    with pytest.raises(GlueDiagError, match=message):
        predict_labels(tiny("RobertaForSequenceClassification"), pairs, **options)


def test_a_regression_model_is_refused(tiny, pairs):
    with pytest.raises(GlueDiagError, match="gives a score"):
        predict_labels(tiny("RobertaForSequenceClassification", labels=["similarity"]), pairs)


def test_an_incomplete_folder_is_refused_at_each_stage(tiny, pairs):
    folder = tiny("RobertaForSequenceClassification")
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(GlueDiagError, match="Cannot load"):
        predict_labels(folder, pairs)
    for path in folder.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(GlueDiagError, match="has no tokenizer"):
        predict_labels(folder, pairs)
    shutil.rmtree(folder)
    with pytest.raises(GlueDiagError, match="not a folder with a config"):
        predict_labels(folder, pairs)


def test_offline_mode_forbids_downloading_a_model(pairs):
    with pytest.raises(GlueDiagError, match="GLUE_DIAG_OFFLINE forbids"):
        predict_labels("glue-diag/not-in-the-cache", pairs)


def test_an_id2label_names_a_classifiers_classes(tiny, pairs):
    named = predict_labels(tiny("BertForSequenceClassification"), pairs)
    unnamed = tiny("BertForSequenceClassification", labels=["LABEL_0", "LABEL_1", "LABEL_2"])
    frame = predict_labels(unnamed, pairs, labels={2: LABELS[0], 1: LABELS[1], 0: LABELS[2]})
    assert probabilities(frame) == pytest.approx(probabilities(named)[:, ::-1])
