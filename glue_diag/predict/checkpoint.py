"""Finding and loading a Hugging Face checkpoint, and refusing one that would answer at random."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from glue_diag import progress
from glue_diag.errors import GlueDiagError, listing, option, quoted
from glue_diag.findings import Finding
from glue_diag.predict.adapters import Adapter, doubts_about, virtual_tokens, without_adapters
from glue_diag.predict.sources import Source, first_line
from glue_diag.suites.cache import is_offline

Kind = Literal["classifier", "causal", "encoder-decoder"]

LOADING = "Loading the model"
_GENERATORS = ("CausalLM", "LMHeadModel", "ConditionalGeneration", "Seq2SeqLM")
_FINE_TUNED = "Name a checkpoint that was fine-tuned for the task, or a generative language model."
_NO_LIMIT = 10**8
"""A tokenizer that was never told its model's limit reports 10**30."""


def require_extra() -> None:
    try:
        import torch  # noqa: F401
        import transformers  # noqa: F401
    except ImportError as error:
        raise GlueDiagError(
            f"Running a model needs torch and transformers: {error}.",
            'Install them from glue-diag\'s folder with: pip install ".[models]"',
        ) from error


@contextmanager
def quietly() -> Iterator[None]:
    """Silence transformers' bars and reports for a while. What matters in them is checked here."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


class Checkpoint:
    """A model's config and tokenizer. Its weights wait for `load`, so that mistakes fail fast."""

    findings: Sequence[Finding] = ()
    _adapter: Adapter | None = None

    def __init__(self, name: str, revision: str | None, trust_remote_code: bool) -> None:
        from transformers import AutoConfig

        self._network: Any = None
        named = self._source = Source(name, revision, trust_remote_code)
        self.name, self.revision = name, named.revision
        self.findings = doubts_about(named)
        if named.is_adapter:
            self._adapter = Adapter(named)
            self._source = self._adapter.base
            self.config = self._adapter.model_config()
        else:
            with named.explained():
                self.config = AutoConfig.from_pretrained(named.path, **named.options)
        self.kind = self._kind()
        with named.explained():
            has_tokenizer = named.is_adapter and named.file("tokenizer_config.json")
        self._take_tokenizer(_read_tokenizer(named if has_tokenizer else self._source))

    @property
    def versions(self) -> dict[str, str]:
        import torch
        import transformers

        versions = {part.__name__: str(part.__version__) for part in (torch, transformers)}
        return versions | self._adapter.versions if self._adapter else versions

    def _take_tokenizer(self, tokenizer: Any) -> None:
        """Keep a tokenizer that nothing else uses, since the scorers change its settings."""
        self.tokenizer = tokenizer
        # Lengths are checked here, and the tokenizer would print a warning of its own.
        self._tokenizer_limit = self.tokenizer.model_max_length
        self.tokenizer.model_max_length = _NO_LIMIT
        # With no files to read, transformers makes a tokenizer that knows no word.
        if len(self.tokenizer) <= len(self.tokenizer.all_special_tokens) + 2:
            raise GlueDiagError(
                f"{self.name} has no tokenizer.",
                "Save the one that it was trained with beside it: tokenizer.save_pretrained(...).",
            )

    def load(self, device: str) -> Any:
        """The network. Its weights are read once, however many suites ask for it."""
        if self._network is None:
            progress.advance(LOADING, 0, None)
            with quietly():
                self._network = self._read_weights(device)
            progress.advance(LOADING, 1, 1)
        return self._network

    def _read_weights(self, device: str) -> Any:
        import torch

        # Half precision is slow on a CPU, and worth its rounding only for a large model.
        full = self.kind == "classifier" or device.startswith("cpu")
        changed = {"config": self.config} if self._adapter else {}
        with self._source.explained():
            network, report = self._loader().from_pretrained(
                self._source.path,
                dtype=torch.float32 if full else "auto",
                output_loading_info=True,
                ignore_mismatched_sizes=True,
                # Where peft is installed, transformers looks for an adapter with these alone.
                adapter_kwargs={"local_files_only": is_offline()},
                **changed,
                **self._source.options,
            )
        fresh = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
        if self._adapter:
            fresh = [key for key in fresh if self._adapter.shape_of(key) is None]
        if fresh:
            raise GlueDiagError(
                f"{self.name} has no weights that fit {listing(sorted(fresh), 4)}. They would be "
                "freshly initialised, and the answers random.",
                _FINE_TUNED,
            )
        if self._adapter:
            network = self._adapter.apply(network)
        if self.kind == "classifier" and _head_is_untrained(network):
            raise GlueDiagError(
                f"The head of {self.name} was saved freshly initialised (every bias is exactly 0), "
                "so its answers would be random.",
                _FINE_TUNED,
            )
        with enough_memory():
            return network.to(device).eval()

    def _loader(self) -> Any:
        import transformers

        if self.kind == "classifier":
            return transformers.AutoModelForSequenceClassification
        if self.kind == "encoder-decoder":
            return transformers.AutoModelForSeq2SeqLM
        # A model that also takes images or sound is run whole, and given only text. Some have a
        # class for their text alone, which an adapter of the whole model would not fit.
        is_text_model = type(self.config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        is_multimodal = type(self.config) in transformers.MODEL_FOR_MULTIMODAL_LM_MAPPING
        adapted_whole = self._adapter and self._adapter.is_for_multimodal_model
        if is_multimodal and (adapted_whole or not is_text_model):
            return transformers.AutoModelForMultimodalLM
        return transformers.AutoModelForCausalLM

    def limit(self, network: Any) -> int | None:
        """The most tokens that an input may have."""
        positions = getattr(self.config.get_text_config(), "max_position_embeddings", None) or 0
        body = without_adapters(network).base_model
        table = getattr(getattr(body, "embeddings", None), "position_embeddings", 0)
        # RoBERTa and its kin number their positions from just after the padding token's id.
        if (padding := getattr(table, "padding_idx", None)) is not None:
            positions -= padding + 1
        limits: Sequence[int] = (positions, self._tokenizer_limit)
        known = [int(limit) for limit in limits if 0 < limit < _NO_LIMIT]
        return min(known) - virtual_tokens(network) if known else None

    def details(self) -> dict[str, Any]:
        """What identifies the model. The number type is known only once the weights are loaded."""
        details: dict[str, Any] = {"model": self.name, "revision": self.revision, "kind": self.kind}
        if self._adapter:
            details["base"] = {"model": self._source.name, "revision": self._source.revision}
        if self._network is not None:
            details["dtype"] = str(self._network.dtype).removeprefix("torch.")
        return details

    def _kind(self) -> Kind:
        names = self.config.architectures or ["SequenceClassification"]
        if self._adapter and self._adapter.class_name:
            names = [self._adapter.class_name]
        if kind := kind_of(names, self.config):
            return kind
        raise GlueDiagError(
            f"{self.name} is a {names[0]}, with no head for classifying sequences. One would be "
            "freshly initialised, and the answers random.",
            _FINE_TUNED,
        )


def _read_tokenizer(source: Source) -> Any:
    from transformers import AutoTokenizer

    with source.explained():
        tokenizer = AutoTokenizer.from_pretrained(source.path, **source.options)
        # Mistral's own tokenizer is preferred where it is installed, and has no chat template.
        if type(tokenizer).__name__ == "MistralCommonBackend":
            tokenizer = AutoTokenizer.from_pretrained(
                source.path, mistral_format=False, **source.options
            )
        # A model that also takes images may keep its template where only its processor looks.
        if not tokenizer.chat_template and (file := source.file("chat_template.json")):
            tokenizer.chat_template = json.loads(file.read_bytes())["chat_template"]
    return tokenizer


def kind_of(class_names: Sequence[str], config: Any) -> Kind | None:
    """The kind of model that classes with these names make, if it is one that can be scored."""
    if any(name.endswith("SequenceClassification") for name in class_names):
        return "classifier"
    if any(name.endswith(_GENERATORS) for name in class_names):
        return "encoder-decoder" if config.is_encoder_decoder else "causal"
    return None


def choose_device(wanted: str | None) -> str:
    import torch

    if wanted in (None, "auto"):
        return "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        torch.zeros(1, device=wanted).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise GlueDiagError(
            f"The device {quoted(wanted)} cannot be used: {first_line(error)}",
            f"Name one such as cpu, cuda, cuda:1 or mps, or leave {option('device')} out.",
        ) from error
    return str(wanted)


@contextmanager
def enough_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not any(sign in str(error) for sign in ("out of memory", "can't allocate memory")):
            raise
        raise GlueDiagError(
            "The device ran out of memory.",
            f"Run again with a smaller {option('batch_size')}, or with another {option('device')}.",
        ) from error


def _head_is_untrained(network: Any) -> bool:
    """transformers starts a bias at 0, and the first step of training moves it."""
    size = network.config.num_labels
    heads = [part for part in network.modules() if getattr(part, "out_features", 0) == size]
    return bool(heads) and heads[-1].bias is not None and not heads[-1].bias.any()
