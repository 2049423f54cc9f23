"""With torch: every kind of causal model gets its own scores, however the prompt is shared."""

import json

import pytest
from tiny_models import (
    ASKED,
    SMALL,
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

pytestmark = pytest.mark.models

TEXT = SMALL | {"num_hidden_layers": 2, "num_key_value_heads": 1, "head_dim": 8}
ROPE = {"rope_type": "default", "mrope_section": [2, 1, 1], "rope_theta": 100.0}
VISION = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "head_dim": 8}
VISION |= {"num_attention_heads": 1, "image_size": 16, "patch_size": 8}
QWEN_VISION = {"hidden_size": 8, "intermediate_size": 8, "out_hidden_size": 8, "depth": 1}
MODELS = {
    "full attention": ("LlamaForCausalLM", TEXT),
    "learned positions": ("GPT2LMHeadModel", SMALL),
    "a sliding window": ("MistralForCausalLM", TEXT | {"sliding_window": 4}),
    "a window that only the cache heeds": ("LlamaForCausalLM", TEXT | {"sliding_window": 12}),
    "recurrent": ("MambaForCausalLM", SMALL | {"state_size": 4}),
    "hybrid": ("Lfm2ForCausalLM", TEXT | {"layer_types": ["conv", "full_attention"]}),
    "no cache": ("OpenAIGPTLMHeadModel", SMALL),
    "looks ahead": ("BertLMHeadModel", SMALL),
    "mistral3": (
        "Mistral3ForConditionalGeneration",
        {"text_config": TEXT, "vision_config": VISION},
    ),
    "qwen3_vl": (
        "Qwen3VLForConditionalGeneration",
        {
            "text_config": TEXT | {"rope_parameters": ROPE},
            "vision_config": QWEN_VISION | {"num_heads": 1, "deepstack_visual_indexes": [0]},
        },
    ),
}


def saved(kind, folder):
    architecture, settings = MODELS[kind]
    network = make_network(architecture, spread=0.5, **json.loads(json.dumps(settings)))
    return network, save(folder / "model", network, make_tokenizer())


@pytest.mark.parametrize("kind", MODELS)
def test_scores_are_those_of_the_definition(tmp_path, kind):
    network, folder = saved(kind, tmp_path)
    frame = predict_labels(folder, known_pairs(tmp_path), **ASKED)
    expected = by_definition(network, make_tokenizer())
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)
    assert frame.attrs["kind"] == "causal"


@pytest.mark.parametrize("architecture", ["MistralForCausalLM", "LlamaForCausalLM"])
@pytest.mark.parametrize("window", [2, 6, 7, 8, 10, 11, 13])
def test_a_window_may_end_anywhere_in_the_prompt_or_the_answer(tmp_path, architecture, window):
    network = make_network(architecture, spread=0.5, **TEXT, sliding_window=window)
    folder = save(tmp_path / "model", network, make_tokenizer())
    frame = predict_labels(folder, known_pairs(tmp_path), **ASKED)
    expected = by_definition(network, make_tokenizer())
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["full attention", "hybrid", "qwen3_vl"])
def test_many_answers_are_read_in_groups(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("glue_diag.predict.continuations._STEMS_AT_ONCE", 3)
    network, folder = saved(kind, tmp_path)
    frame = predict_labels(folder, known_pairs(tmp_path), **ASKED)
    expected = by_definition(network, make_tokenizer())
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["full attention", "a sliding window", "mistral3", "qwen3_vl"])
def test_each_prompt_is_read_once(tmp_path, monkeypatch, kind):
    network, folder = saved(kind, tmp_path)
    forward, shapes = type(network).__call__, []

    def counting(self, **inputs):
        shapes.append(tuple(inputs["input_ids"].shape))
        return forward(self, **inputs)

    monkeypatch.setattr(type(network), "__call__", counting)
    predict_labels(folder, known_pairs(tmp_path), **ASKED)
    # Two prompts of 10 tokens and one of 6, each followed by two stems of 3.
    assert shapes[-4:] == [(2, 10), (4, 3), (1, 6), (2, 3)]


@pytest.mark.parametrize("kind", ["mistral3", "qwen3_vl"])
def test_a_multimodal_model_generates_from_text_alone(run, tmp_path, kind):
    network, folder = saved(kind, tmp_path)
    assert generated(run, folder) == greedy_replies(network)


def test_a_template_that_only_the_processor_has_is_used(tmp_path):
    network, folder = saved("mistral3", tmp_path)
    template = "<s> {{ messages[0].content }} <bot> {{ messages[1].content if messages[1] }}"
    (folder / "chat_template.json").write_text(json.dumps({"chat_template": template}))
    frame = predict_labels(folder, known_pairs(tmp_path), **ASKED)
    expected = by_definition(network, make_tokenizer(), "<s> {} <bot> ")
    assert log_probabilities(frame) == pytest.approx(expected, abs=1e-4)


def test_a_sentencepiece_tokenizer_needs_protobuf_and_says_so(tmp_path, monkeypatch):
    import sentencepiece
    import transformers

    network = make_network("LlamaForCausalLM", **SMALL | {"vocab_size": 30})
    folder = save(tmp_path / "model", network)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["very cats purr : Answer"]),
        model_prefix=str(folder / "tokenizer"),
        model_type="bpe",
        vocab_size=30,
        minloglevel=2,
    )
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer"}')
    suite, asked = known_pairs(tmp_path), ASKED | {"prompt": "{premise}"}
    assert len(predict_labels(folder, suite, **asked)) == 3

    backends = transformers.utils.import_utils.BACKENDS_MAPPING
    monkeypatch.setitem(backends, "protobuf", (lambda: False, backends["protobuf"][1]))
    with pytest.raises(GlueDiagError, match="requires the protobuf library") as refusal:
        predict_labels(folder, suite, **asked)
    assert "login" not in str(refusal.value)
