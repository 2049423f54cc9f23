"""With torch: what `--generate` gives a model, and how it chooses each token."""

import pytest
from served import rows_of
from tiny_models import (
    SHORT_PROMPT,
    SMALL,
    WORDS,
    generated,
    greedy_replies,
    known_pairs,
    make_network,
    make_tokenizer,
    save,
)

from glue_diag.predict.words.generator import Generator

pytestmark = pytest.mark.models


@pytest.mark.parametrize(
    "settings",
    [
        {"repetition_penalty": 5.0},
        {"no_repeat_ngram_size": 1},
        {"forced_eos_token_id": WORDS.index("</s>")},
        {"return_dict_in_generate": True, "stop_strings": ["cats"]},
        {"do_sample": True, "num_return_sequences": 2},
    ],
)
def test_a_checkpoints_settings_do_not_overrule_the_likeliest_token(run, tmp_path, settings):
    network = make_network("LlamaForCausalLM", spread=0.3, **SMALL)
    network.generation_config.update(**settings)
    assert generated(run, save(tmp_path / "model", network)) == greedy_replies(network)


def test_a_base_model_reads_no_end_token_and_is_counted_no_padding(run, tmp_path, monkeypatch):
    tokenizer, prompts = make_tokenizer(), []
    tokenizer.add_tokens(["\n"])
    save(tmp_path / "model", make_network("LlamaForCausalLM", **SMALL), tokenizer)
    known_pairs(tmp_path)
    (tmp_path / "p.txt").write_text(SHORT_PROMPT)

    def a_line_and_padding(self, batch, room):
        prompts.extend(map(tokenizer.decode, batch))
        return [tokenizer.convert_tokens_to_ids(["neutral", "\n", "</s>"])] * len(batch)

    monkeypatch.setattr(Generator, "_generate", a_line_and_padding)
    flags = ("--suite", "known.tsv", "--prompt", "p.txt", "-o", "out.tsv")
    assert run("predict", "model", "--generate", *flags).code == 0
    assert "<s> purr : very cats Answer" in prompts
    counted = {(row["prediction"], row["completion_tokens"]) for row in rows_of().values()}
    assert counted == {("neutral", "2")}
