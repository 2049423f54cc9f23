"""A language model's logits for several continuations of each prompt.

`contexts` has a row of tokens for each prompt. `stems` has a row for each continuation, and `rows`
says which prompt it continues. The logits have a row for each continuation too: first those for
the token after the prompt, and then those after each token of the stem.
"""

import inspect
from collections.abc import Callable, Collection
from copy import deepcopy
from typing import Any

from glue_diag.predict.adapters import reads_whole_input, without_adapters

Reader = Callable[[Any, Any, list[int], Any], Any]

_STEMS_AT_ONCE = 64
"""Each stem needs a copy of its prompt's cache, so this bounds the memory with many labels."""
_CACHE_NAMES = ("cache", "past_key_values", "cache_params")
"""The name depends on the architecture, and on the version of transformers."""


def read_stepwise(network: Any, contexts: Any, rows: list[int], stems: Any) -> Any:
    """Read everything again for each token. This suits even a model that looks ahead."""
    import torch

    inputs = torch.cat([contexts[rows], stems], dim=1)
    ends = range(contexts.shape[1], inputs.shape[1] + 1)
    return torch.stack([_forward(network, inputs[:, :end], 1).logits[:, -1] for end in ends], dim=1)


def read_apart(network: Any, contexts: Any, rows: list[int], stems: Any) -> Any:
    """Read the prompt again with each stem. This needs no cache."""
    import torch

    inputs, kept = torch.cat([contexts[rows], stems], dim=1), stems.shape[1] + 1
    return _forward(network, inputs, kept).logits[:, -kept:]


def read_once(network: Any, contexts: Any, rows: list[int], stems: Any) -> Any:
    """Read each prompt once, and continue from the model's cache of it."""
    import torch

    if len(rows) == len(contexts):
        return read_apart(network, contexts, rows, stems)
    prompts, width = _forward(network, contexts, 1, use_cache=True), stems.shape[1]
    kept = next(prompts[name] for name in _CACHE_NAMES if name in prompts)
    keyword = next(name for name in _CACHE_NAMES if name in _parameters(network))
    later = []
    for start in range(0, len(rows), _STEMS_AT_ONCE):
        some = slice(start, start + _STEMS_AT_ONCE)
        cache = deepcopy(kept)
        cache.reorder_cache(torch.tensor(rows[some], device=contexts.device))
        output = _forward(
            network, stems[some], width, contexts.shape[1], use_cache=True, **{keyword: cache}
        )
        later.append(output.logits[:, -width:])
    return torch.cat([prompts.logits[rows, -1:], torch.cat(later)], dim=1)


def decode(network: Any, contexts: Any, rows: list[int], stems: Any) -> Any:
    """Have an encoder-decoder model encode each prompt once, and decode each stem."""
    import torch

    mask = torch.ones_like(contexts)
    # Given labels, each architecture puts its own start token before them and drops the last.
    labels = torch.nn.functional.pad(stems, (0, 1))
    if reads_whole_input(network):
        return network(input_ids=contexts[rows], attention_mask=mask[rows], labels=labels).logits
    encoded = network.get_encoder()(input_ids=contexts, attention_mask=mask)
    encoded.last_hidden_state = encoded.last_hidden_state[rows]
    return network(encoder_outputs=encoded, attention_mask=mask[rows], labels=labels).logits


class CausalReader:
    """Reads in the fastest way that gives the model's own logits.

    A cache may be missing, hold a recurrent state that takes only one token at a time, or drop
    tokens that the model would attend to. Nothing declares this, and some models raise no error, so
    it is tried on the longest input. A run has that in its first batch.
    """

    def __init__(self) -> None:
        self._read: Reader = read_apart
        self._tried_length = 0

    def __call__(self, network: Any, contexts: Any, rows: list[int], stems: Any) -> Any:
        length = contexts.shape[1] + stems.shape[1]
        if stems.shape[1] and length > self._tried_length:
            sample = contexts[0].tolist() + stems[0].tolist()
            self._read, self._tried_length = _fastest(network, sample, contexts.device), length
        return self._read(network, contexts, rows, stems)


def _fastest(network: Any, sample: list[int], device: Any) -> Reader:
    import torch

    if reads_whole_input(network) or len(sample) < 4:
        return read_apart
    contexts = torch.tensor([sample[:-3], sample[:2:-1]], device=device)
    stems = torch.tensor([sample[-3:], sample[:3], sample[:-4:-1]], device=device)
    rows = [0, 1, 1]
    expected = read_apart(network, contexts, rows, stems)
    # Two stems of one prompt: a model that does not look ahead starts both alike.
    if not _agree(expected[1, 0], expected[2, 0], network.dtype):
        return read_stepwise
    try:
        is_same = _agree(read_once(network, contexts, rows, stems), expected, network.dtype)
    except Exception:  # Each architecture fails in its own way.
        is_same = False
    return read_once if is_same else read_apart


def _agree(found: Any, expected: Any, dtype: Any) -> bool:
    """Whether logits differ only by rounding, measured against their own spread."""
    import torch

    tolerance = 1e-4 if dtype == torch.float32 else 0.05
    error = (found.float() - expected.float()).std(-1)
    return bool((error <= tolerance * expected.float().std(-1)).all())


def _parameters(network: Any) -> Collection[str]:
    return inspect.signature(without_adapters(network).forward).parameters


def _forward(network: Any, inputs: Any, kept: int, past: int = 0, **caching: Any) -> Any:
    """Run the model on tokens that follow `past` others, for the logits of the last `kept`."""
    # Logits for the whole prompt would take gigabytes with a large vocabulary.
    wishes = {"logits_to_keep": kept, "use_cache": False}
    accepted = _parameters(network)
    options = {name: value for name, value in wishes.items() if name in accepted} | caching
    mask = inputs.new_ones(len(inputs), past + inputs.shape[1])
    return network(input_ids=inputs, attention_mask=mask, **options)
