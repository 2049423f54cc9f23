"""With torch and peft: an adapter scores as the model that was trained."""

import json
import shutil
import sys
from unittest.mock import Mock

import pytest
from test_predict_architectures import MODELS
from tiny_models import (
    ANSWERS,
    ASKED,
    PAIRS,
    SHORT_PROMPT,
    SMALL,
    WORDS,
    by_definition,
    generated,
    greedy_replies,
    known_pairs,
    log_probabilities,
    make_network,
    make_tokenizer,
    save,
)

from glue_diag import GlueDiagError
from glue_diag.predict.labelling import predict_labels

from made import LABELS

pytestmark = [pytest.mark.models, pytest.mark.filterwarnings("ignore::UserWarning:peft")]

T5 = {"d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1}
T5 |= {"vocab_size": len(WORDS), "decoder_start_token_id": 1}


@pytest.fixture
def suite(tmp_path):
    return known_pairs(tmp_path)


def save_base(tmp_path, architecture="LlamaForCausalLM", settings=SMALL, seed=0):
    network = make_network(architecture, seed=seed, spread=0.5, **settings)
    return save(tmp_path / "base", network, make_tokenizer())


def train(base, architecture="LlamaForCausalLM", method="LoraConfig", *, load=None, **settings):
    """An adapter of `base` whose weights have all moved, and the folder that it is saved in."""
    import peft
    import transformers

    network = getattr(transformers, architecture).from_pretrained(str(base), **load or {})
    if size := settings.pop("vocabulary", None):
        network.resize_token_embeddings(size, mean_resizing=False)
    adapted = peft.get_peft_model(network, getattr(peft, method)(**settings)).eval()
    for weights in adapted.parameters():
        if weights.requires_grad:
            weights.data.normal_(std=0.5)
    return adapted, save(base.with_name("adapter"), adapted)


def edit_adapter(folder, **changes):
    path = folder / "adapter_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("LoraConfig", {"task_type": "CAUSAL_LM"}),
        ("LoraConfig", {}),
        ("LoraConfig", {"task_type": "CAUSAL_LM", "vocabulary": 16}),
        ("PromptTuningConfig", {"task_type": "CAUSAL_LM", "num_virtual_tokens": 3}),
        ("PrefixTuningConfig", {"task_type": "CAUSAL_LM", "num_virtual_tokens": 3}),
    ],
)
def test_a_causal_adapter_scores_as_it_was_trained(tmp_path, suite, method, settings):
    base = save_base(tmp_path)
    adapted, folder = train(base, method=method, **settings)
    found = log_probabilities(predict_labels(folder, suite, **ASKED))
    assert found == pytest.approx(by_definition(adapted, make_tokenizer()), abs=1e-4)
    assert abs(found - log_probabilities(predict_labels(base, suite, **ASKED))).max() > 0.01


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("LoraConfig", {"task_type": "CAUSAL_LM"}),
        ("LoraConfig", {}),
        ("PromptTuningConfig", {"task_type": "CAUSAL_LM", "num_virtual_tokens": 3}),
    ],
)
def test_an_adapter_generates_as_it_was_trained(run, tmp_path, method, settings):
    adapted, folder = train(save_base(tmp_path), method=method, **settings)
    expected = greedy_replies(adapted)
    assert generated(run, folder) == expected
    with adapted.disable_adapter():
        assert greedy_replies(adapted) != expected


def test_an_adapter_beside_a_whole_model_is_applied_with_a_warning(tmp_path, suite):
    adapted, _ = train(base := save_base(tmp_path))
    frame = predict_labels(save(base, adapted), suite, **ASKED)
    expected = by_definition(adapted, make_tokenizer())
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)
    (warning,) = frame.attrs["warnings"]
    assert "both a whole model and an adapter, which was applied" in warning


def test_an_adapter_of_a_multimodal_model_scores_as_it_was_trained(tmp_path, suite):
    architecture, settings = MODELS["mistral3"]
    base = save_base(tmp_path, architecture, json.loads(json.dumps(settings)))
    adapted, folder = train(base, architecture, task_type="CAUSAL_LM", target_modules=["v_proj"])
    found = log_probabilities(predict_labels(folder, suite, **ASKED))
    assert found == pytest.approx(by_definition(adapted, make_tokenizer()), abs=1e-4)


@pytest.mark.parametrize(
    ("method", "settings"), [("LoraConfig", {}), ("PromptTuningConfig", {"num_virtual_tokens": 3})]
)
def test_an_encoder_decoders_adapter_scores_as_it_was_trained(tmp_path, suite, method, settings):
    import torch

    architecture, tokenizer = "T5ForConditionalGeneration", make_tokenizer()
    base = save_base(tmp_path, architecture, T5)
    adapted, folder = train(base, architecture, method, task_type="SEQ_2_SEQ_LM", **settings)

    def likelihood(premise, hypothesis, answer):
        prompt = SHORT_PROMPT.format(premise=premise, hypothesis=hypothesis)
        inputs, labels = (torch.tensor([tokenizer(text).input_ids]) for text in (prompt, answer))
        return -adapted(input_ids=inputs, labels=labels).loss.item() * labels.numel()

    scores = torch.tensor([[likelihood(*pair, answer) for answer in ANSWERS] for pair in PAIRS])
    found = log_probabilities(predict_labels(folder, suite, **ASKED))
    assert found == pytest.approx(scores.log_softmax(-1).numpy(), abs=1e-4)


@pytest.mark.parametrize(
    ("base_class", "architecture"),
    [
        ("RobertaForMaskedLM", "RobertaForSequenceClassification"),
        ("LlamaForCausalLM", "LlamaForSequenceClassification"),
        ("BertForSequenceClassification", "BertForSequenceClassification"),
    ],
)
def test_a_classifiers_adapter_brings_its_own_head(tmp_path, suite, base_class, architecture):
    import torch

    base = save_base(tmp_path, base_class, SMALL | {"id2label": dict(enumerate(LABELS[::-1]))})
    named = {"id2label": dict(enumerate(LABELS))}
    adapted, folder = train(base, architecture, load=named, task_type="SEQ_CLS")
    with torch.no_grad():
        logits = [adapted(**make_tokenizer()(*pair, return_tensors="pt")).logits for pair in PAIRS]
    expected = pytest.approx(torch.cat(logits).log_softmax(-1).numpy(), abs=1e-4)

    with pytest.raises(GlueDiagError, match="labels="):  # The base's names are not this head's.
        predict_labels(folder, suite)
    assert log_probabilities(predict_labels(folder, suite, labels=LABELS)) == expected
    save(folder, adapted.config)
    assert log_probabilities(predict_labels(folder, suite)) == expected


def test_a_head_that_the_adapter_did_not_save_is_refused(tmp_path, suite):
    base = save_base(tmp_path, "RobertaForMaskedLM")
    _, folder = train(base, "RobertaForSequenceClassification", load={"num_labels": 3})
    with pytest.raises(GlueDiagError, match=r"no weights that fit classifier.*freshly initialised"):
        predict_labels(folder, suite, labels=["entailment", "neutral"])


def test_the_adapters_own_tokenizer_comes_before_the_bases(tmp_path, suite):
    _, folder = train(save_base(tmp_path))
    save(folder, make_tokenizer("{{ messages[0].content }} <bot> "))
    assert predict_labels(folder, suite, **ASKED).attrs["prompt"].endswith("<bot> ")


def test_the_record_changes_with_the_adapter_and_with_its_base(tmp_path, suite):
    def identity():
        record = predict_labels(folder, suite, **ASKED).attrs
        return record["revision"], record["base"]["revision"]

    _, folder = train(save_base(tmp_path))
    first = identity()
    edit_adapter(folder, lora_alpha=99)
    rescaled = identity()
    save_base(tmp_path, seed=1)
    rebased = identity()
    assert first[0] != rescaled[0] == rebased[0]
    assert first[1] == rescaled[1] != rebased[1]


def test_an_adapter_and_its_base_are_found_by_their_hub_names(tmp_path, suite, monkeypatch):
    adapted, folder = train(base := save_base(tmp_path))
    edit_adapter(folder, base_model_name_or_path="own/base")
    for source, commit in ((base, "b" * 40), (folder, "a" * 40)):
        cached = tmp_path / "hub" / f"models--own--{source.name}"
        shutil.copytree(source, cached / "snapshots" / commit)
        (cached / "refs").mkdir()
        (cached / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    asking_the_hub = Mock(side_effect=AssertionError)
    monkeypatch.setattr("huggingface_hub.file_download.get_hf_file_metadata", asking_the_hub)

    frame = predict_labels("own/adapter", suite, **ASKED)
    expected = by_definition(adapted, make_tokenizer())
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)
    assert frame.attrs["revision"] == "a" * 40
    assert frame.attrs["base"] == {"model": "own/base", "revision": "b" * 40}
    asking_the_hub.assert_not_called()


@pytest.mark.parametrize("changes", [{"num_hidden_layers": 2}, {"hidden_size": 16}])
def test_an_adapter_that_does_not_fit_its_base_is_refused(tmp_path, suite, changes):
    _, folder = train(save_base(tmp_path))
    save_base(tmp_path, settings=SMALL | changes)
    with pytest.raises(GlueDiagError, match="does not fit its base model"):
        predict_labels(folder, suite, **ASKED)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"base_model_name_or_path": "./gone"}, "its base model cannot be read. ./gone is not"),
        ({"base_model_name_or_path": None}, "names no base model"),
        ({"task_type": "TOKEN_CLS"}, "for the task TOKEN_CLS"),
    ],
)
def test_an_adapter_that_cannot_be_run_is_refused(tmp_path, suite, changes, message):
    _, folder = train(save_base(tmp_path))
    edit_adapter(folder, **changes)
    with pytest.raises(GlueDiagError, match=message):
        predict_labels(folder, suite, **ASKED)


def test_an_adapter_needs_peft_and_says_so(tmp_path, suite, monkeypatch):
    _, folder = train(save_base(tmp_path))
    monkeypatch.setattr("peft.PeftModel.from_pretrained", lambda model, model_id, **options: model)
    with pytest.raises(GlueDiagError, match=r"needs the package peft, and version \S+ is too old"):
        predict_labels(folder, suite, **ASKED)
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(GlueDiagError, match="needs the package peft, and it cannot be imported"):
        predict_labels(folder, suite, **ASKED)
