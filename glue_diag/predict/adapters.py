"""A PEFT adapter, such as a LoRA: a few trained weights, and the name of the model they change."""

import importlib
import inspect
import re
import warnings
from pathlib import Path
from typing import Any

from glue_diag.errors import GlueDiagError
from glue_diag.findings import Finding, warning
from glue_diag.predict.sources import ADAPTER_CONFIG, Source

_CLASS_OF_TASK = {
    "CAUSAL_LM": "CausalLM",
    "SEQ_2_SEQ_LM": "Seq2SeqLM",
    "SEQ_CLS": "SequenceClassification",
}
_LAST_LAYER = re.compile(r"\.(score|classifier|classifi\w+\.out_proj)\.weight$")


class Adapter:
    def __init__(self, source: Source) -> None:
        self._source = source
        with source.explained():
            self._peft = _import_peft(source.name)
            weights = source.file("adapter_model.safetensors") or source.file("adapter_model.bin")
            if weights is None:
                raise FileNotFoundError("it has no adapter_model.safetensors")
            self._folder = str(weights.parent)
            self._config = self._peft.PeftConfig.from_pretrained(self._folder)
            saved = self._peft.load_peft_weights(self._folder, device="cpu")
        self._shapes = {key.replace(".base_layer.", "."): saved[key].shape for key in saved}
        self.versions = {"peft": str(self._peft.__version__)}
        self.is_for_multimodal_model = any(".language_model." in key for key in saved)
        self.class_name = self._class_name()
        self.base = self._find_base()

    def model_config(self) -> Any:
        """The config of the base model as it was trained, with the head that the adapter brings."""
        from transformers import AutoConfig

        with self._source.explained():
            holder = self._source if self._source.file("config.json") else self.base
        with holder.explained():
            config = AutoConfig.from_pretrained(holder.path, **holder.options)
        heads = [shape for key, shape in self._shapes.items() if _LAST_LAYER.search(key)]
        # The base's names for its classes say nothing about a head that was trained afterwards.
        if heads and holder is self.base:
            config.id2label = {number: f"LABEL_{number}" for number in range(heads[-1][0])}
            config.label2id = {name: number for number, name in config.id2label.items()}
            config.problem_type = None
        return config

    def shape_of(self, weight: str) -> tuple[int, ...] | None:
        """The shape of the adapter's own copy of one of the model's weights, if it has one."""
        for prefix in ("base_model.model.", "base_model."):
            if prefix + weight in self._shapes:
                return tuple(self._shapes[prefix + weight])
        return None

    def apply(self, network: Any) -> Any:
        """The base's network with the adapter. Every weight of the adapter must find its place."""
        try:
            with warnings.catch_warnings(action="ignore"):
                self._fit_vocabulary(network)
                return self._peft.PeftModel.from_pretrained(
                    network, self._folder, torch_device="cpu", strict_adapter_check="error"
                )
        except (KeyError, RuntimeError, ValueError) as error:
            raise GlueDiagError(
                f"The adapter {self._source.name} does not fit its base model {self.base.name}: "
                f"{' '.join(str(error).split())[:300]}",
                f"In its {ADAPTER_CONFIG}, set base_model_name_or_path to the model that it was "
                "trained on.",
            ) from error

    def _fit_vocabulary(self, network: Any) -> None:
        """Make room for tokens that were added for training, whose embeddings the adapter has."""
        table = network.get_input_embeddings().weight
        for name, weight in network.named_parameters(remove_duplicate=False):
            if weight is table and (shape := self.shape_of(name)) and shape[0] != len(table):
                network.resize_token_embeddings(shape[0], mean_resizing=False)
                return

    def _class_name(self) -> str | None:
        """The end of the name of the class that was trained, if the adapter tells."""
        task = self._config.task_type
        if task is None:
            return (self._config.auto_mapping or {}).get("base_model_class")
        if task not in _CLASS_OF_TASK:
            raise GlueDiagError(
                f"{self._source.name} is an adapter for the task {task}, so it neither classifies "
                "sequences nor generates text.",
                f"Name one whose task_type is one of {', '.join(_CLASS_OF_TASK)}.",
            )
        return _CLASS_OF_TASK[task]

    def _find_base(self) -> Source:
        name, trusted = self._source.name, self._source.options["trust_remote_code"]
        remedy = f"The base is named by base_model_name_or_path in the adapter's {ADAPTER_CONFIG}."
        if not self._config.base_model_name_or_path:
            raise GlueDiagError(f"{name} is an adapter that names no base model.", remedy)
        try:
            base = Source(self._config.base_model_name_or_path, self._config.revision, trusted)
        except GlueDiagError as error:
            raise GlueDiagError(
                f"{name} is an adapter, and its base model cannot be read. {error.cause}",
                f"{error.remedy} {remedy}",
            ) from error
        if base.is_adapter:
            raise GlueDiagError(
                f"{name} is an adapter of {base.name}, which is itself an adapter.",
                f"Merge {base.name} into its own base with merge_and_unload(). {remedy}",
            )
        return base


def _import_peft(adapter: str) -> Any:
    try:
        peft = importlib.import_module("peft")
    except ImportError as error:
        fault = f"it cannot be imported: {error}"
    else:
        # An older one would ignore the option, and leave out weights that do not fit.
        if "strict_adapter_check" in inspect.signature(peft.PeftModel.from_pretrained).parameters:
            return peft
        fault = f"version {peft.__version__} is too old"
    raise GlueDiagError(
        f"{adapter} is an adapter, which needs the package peft, and {fault}.",
        'Install it from glue-diag\'s folder with: pip install ".[models]"',
    )


def doubts_about(source: Source) -> list[Finding]:
    """Warn of an adapter beside a whole model. No file says if the model already includes it."""
    from transformers.utils import is_peft_available

    if source.is_adapter or not source.has_adapter:
        return []
    if not is_peft_available():
        outcome = "was ignored, because peft is not installed. That is wrong unless"
    elif Path(source.path).is_dir():
        outcome = "was applied to it. That is wrong, and the adapter's files should go, if"
    else:
        return []  # From the hub, transformers applies the adapter to the base that it names.
    message = (
        f"{source.name} holds both a whole model and an adapter, which {outcome} the adapter was "
        "already merged into the model."
    )
    return [warning("adapter-beside-model", message)]


def without_adapters(network: Any) -> Any:
    """The transformers model inside PEFT's wrapper, or the network itself if it has none."""
    return network.get_base_model() if _peft_config(network) else network


def virtual_tokens(network: Any) -> int:
    """How many learned tokens the adapter puts before the input, as in prompt tuning."""
    return int(getattr(_peft_config(network), "num_virtual_tokens", 0))


def reads_whole_input(network: Any) -> bool:
    """Whether the adapter acts on the input as a whole, so that it cannot be given in parts."""
    invocation = getattr(_peft_config(network), "alora_invocation_tokens", None)
    return bool(virtual_tokens(network) or invocation)


def _peft_config(network: Any) -> Any:
    return getattr(network, "active_peft_config", None)
