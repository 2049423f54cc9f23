"""Running a model that is being trained, and leaving no trace on its training."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from typing import Any

import numpy as np

from glue_diag.errors import GlueDiagError, option
from glue_diag.predict.adapters import without_adapters
from glue_diag.predict.checkpoint import Checkpoint, kind_of


class LiveCheckpoint(Checkpoint):
    """A model in memory at one step, in place of the checkpoint that saving it would give."""

    def __init__(self, model: Any, tokenizer: Any, step: int) -> None:
        self._network = getattr(model, "_orig_mod", model)  # As it was before `torch.compile`.
        # The config's `architectures` are still those of the checkpoint that training began with.
        class_names = [parent.__name__ for parent in type(without_adapters(self._network)).__mro__]
        self.config = getattr(self._network, "config", None)
        kind = self.config and kind_of(class_names, self.config)
        if not kind:
            raise GlueDiagError(
                f"The model is a {class_names[0]}, and DiagnosticCallback runs only the sequence "
                "classifiers and generative language models of transformers.",
                "Use compute_metrics, which needs only the model's logits.",
            )
        self.kind = kind
        self.name, self.revision = self.config.name_or_path or class_names[0], f"step-{step}"
        if not hasattr(tokenizer, "model_max_length"):
            raise GlueDiagError(
                "DiagnosticCallback needs the model's tokenizer, and the Trainer has none.",
                "Give the Trainer processing_class=tokenizer, or the callback "
                f"{option('tokenizer', written='tokenizer')}.",
            )
        self._take_tokenizer(deepcopy(tokenizer))


@contextmanager
def evaluating(model: Any) -> Iterator[None]:
    """Have a model run as `predict` would run its checkpoint, and then put everything back."""
    with ExitStack() as undo:
        for module in model.modules():
            # Not `eval()`, which some layers take as a cue to merge their weights.
            undo.callback(setattr, module, "training", module.training)
            module.training = False
            # Under mixed precision, accelerate replaces `forward` and keeps the original here.
            if original := vars(module).get("_original_forward"):
                undo.callback(setattr, module, "forward", module.forward)
                module.forward = original
        config = model.config.get_text_config()
        # The scorer gives a padding token to a classifier that has none.
        undo.callback(setattr, config, "pad_token_id", getattr(config, "pad_token_id", None))
        yield


@contextmanager
def same_random_state(model: Any) -> Iterator[None]:
    """Put back the random state of Python, NumPy and torch, on each of the model's devices."""
    import torch

    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        undo.callback(torch.set_rng_state, torch.get_rng_state())
        for device in {weights.device for weights in model.parameters()}:
            backend = getattr(torch, device.type, None)
            if backend and hasattr(backend, "get_rng_state"):
                undo.callback(backend.set_rng_state, backend.get_rng_state(device), device)
        yield
