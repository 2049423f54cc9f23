"""Models of a few hundred weights with a tokenizer of a few words, and their plain scores."""

import numpy as np
import pandas as pd

from glue_diag import load_suite

from made import LABELS, write_rows

WORDS = ["<s>", "<pad>", "</s>", "<unk>", "<bot>", *LABELS, "Answer", ":", "very", "cats", "purr"]
SMALL = {
    "hidden_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "vocab_size": len(WORDS),
    "max_position_embeddings": 40,
    "intermediate_size": 8,
}
SHORT_PROMPT = "{premise} : {hypothesis} Answer"
ANSWERS = ["very cats purr", "cats cats : very", "purr"]
"""One for each label. They differ in length, and the first two need a reading each."""
WORDS_AND_LABELS = [f"{answer}:{label}" for answer, label in zip(ANSWERS, LABELS, strict=True)]
ASKED = {"prompt": SHORT_PROMPT, "labels": WORDS_AND_LABELS}
PAIRS = [
    ("cats purr very very cats", "purr cats"),
    ("very cats purr cats", "cats cats very"),
    ("purr", "very cats"),
]
"""The first two have one length, and so share a batch."""


def make_network(architecture, *, trained=True, seed=0, spread=1.0, **settings):
    import torch
    import transformers

    torch.manual_seed(seed)
    kind = getattr(transformers, architecture)
    network = kind(kind.config_class(**settings))
    for weights in network.parameters() if trained else ():
        weights.data.normal_(std=spread)
    return network.eval()


def make_tokenizer(chat=None):
    import tokenizers
    import transformers

    vocabulary = {word: number for number, word in enumerate(WORDS)}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    words.post_processor = tokenizers.processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B </s>", [("<s>", 0), ("</s>", 2)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, bos_token="<s>", eos_token="</s>", chat_template=chat
    )
    tokenizer.add_tokens(["<bot>"], special_tokens=True)
    return tokenizer


def save(folder, *parts):
    for part in parts:
        part.save_pretrained(folder)
    return folder


def known_pairs(folder):
    """A suite in the tokenizer's own words."""
    return load_suite(write_rows(folder / "known.tsv", ["premise", "hypothesis"], PAIRS))


def log_probabilities(frame):
    return np.log(frame[[f"p_{label}" for label in LABELS]].to_numpy())


def by_definition(network, tokenizer, frame="<s> {} "):
    """A causal model's log-probabilities of ANSWERS on PAIRS, a token at a time with no cache.

    `frame` is the text before an answer, with {} for the prompt.
    """
    import torch

    def likelihood(prompt, answer):
        tokens = tokenizer(frame.format(prompt), add_special_tokens=False).input_ids
        total = 0.0
        for token in tokenizer(answer, add_special_tokens=False).input_ids:
            with torch.no_grad():
                logits = network(input_ids=torch.tensor([tokens]), use_cache=False).logits
            total += logits[0, -1].log_softmax(-1)[token].item()
            tokens.append(token)
        return total

    prompts = [SHORT_PROMPT.format(premise=one, hypothesis=other) for one, other in PAIRS]
    scores = [[likelihood(prompt, answer) for answer in ANSWERS] for prompt in prompts]
    return torch.tensor(scores).log_softmax(-1).numpy()


def generated(run, model):
    """The replies of three tokens that `predict --generate` gets on PAIRS."""
    # Only a chat model's reply keeps its special tokens, which are a third of these words.
    save(model, make_tokenizer("<s> {{ messages[0].content }}"))
    known_pairs(model.parent)
    (model.parent / "p.txt").write_text(SHORT_PROMPT)
    flags = ("--suite", "known.tsv", "--prompt", "p.txt", "--max-tokens", "3", "-o", "out.tsv")
    done = run("predict", model.name, "--generate", *flags)
    assert done.code == 0, done.err
    return pd.read_csv(model.parent / "out.tsv", sep="\t", keep_default_na=False).reply.tolist()


def greedy_replies(network):
    """A causal model's three likeliest tokens after each of PAIRS, one at a time with no cache."""
    import torch

    tokenizer, replies = make_tokenizer(), []
    for premise, hypothesis in PAIRS:
        text = "<s> " + SHORT_PROMPT.format(premise=premise, hypothesis=hypothesis)
        prompt = tokenizer(text, add_special_tokens=False).input_ids
        reply = []
        while len(reply) < 3 and tokenizer.eos_token_id not in reply:
            logits = network(input_ids=torch.tensor([prompt + reply]), use_cache=False).logits
            reply.append(logits[0, -1].argmax().item())
        replies.append(tokenizer.decode(reply).removesuffix("</s>").strip())
    assert any(replies)
    return replies
