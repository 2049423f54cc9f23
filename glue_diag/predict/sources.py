"""Where a model's files are, which version of them, and what to say when they cannot be read."""

import hashlib
import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from glue_diag.errors import GlueDiagError, option
from glue_diag.suites.cache import is_offline

ADAPTER_CONFIG = "adapter_config.json"
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_HASHED = ("config.json", "*.safetensors", "pytorch_model*.bin")
_MISSING_PACKAGE = re.compile(r"requires the \S+ (library|package)|pip install|No module named")


class Source:
    """A folder, or one commit of a repository on the Hugging Face hub."""

    def __init__(self, name: str, revision: str | None, trust_remote_code: bool) -> None:
        self.name, self.path = name, os.path.expanduser(name)  # noqa: PTH111 (keeps "./")
        self._commit, self._trusted = revision, trust_remote_code
        local = os.path.exists(self.path) or name.startswith((".", "/", "~"))  # noqa: PTH110
        with self.explained():
            if local:
                self._require_folder()
            else:
                self._commit = self._find_commit()
            self.has_adapter = bool(self.file(ADAPTER_CONFIG))
            # An adapter that lies beside a whole model is left to transformers.
            self.is_adapter = self.has_adapter and not self._has_weights()
            self.revision = self._commit or self._folder_hash()

    @property
    def options(self) -> dict[str, Any]:
        """The keywords with which transformers' `from_pretrained` reads these files."""
        return {
            "revision": self._commit,
            "trust_remote_code": self._trusted,
            "local_files_only": is_offline(),
        }

    def file(self, name: str) -> Path | None:
        """One of the files, downloaded if need be, or None if there is no such file."""
        from transformers.utils import cached_file

        # With no connection, a file that the cache lacks is taken not to exist.
        found = cached_file(
            self.path,
            name,
            revision=self._commit,
            local_files_only=is_offline(),
            _raise_exceptions_for_missing_entries=False,
            _raise_exceptions_for_connection_errors=False,
        )
        return Path(found) if found else None

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a library's failure to load these files into an error with a remedy."""
        with _library_warnings() as records:
            try:
                yield
            except GlueDiagError:
                raise
            except Exception as error:
                # The hub, safetensors, tokenizers and torch share no class of error but this.
                raise self._explanation(error, records) from error

    def _explanation(self, error: Exception, records: Sequence[logging.LogRecord]) -> GlueDiagError:
        if "trust_remote_code" in str(error):
            return GlueDiagError(
                f"{self.name} needs Python code of its own, which was not run.",
                f"Read the code, and if you trust it, add {option('trust_remote_code', True)}.",
            )
        if complaint := _missing_package(error, records):
            return GlueDiagError(
                f"Cannot load {self.name}, because a package is missing or too old: {complaint}",
                "Install that package, and run the command again.",
            )
        is_folder = Path(self.path).is_dir()
        if is_offline() and isinstance(error, OSError) and not is_folder:
            return GlueDiagError(
                f"{self.name} is neither a folder nor in the Hugging Face cache, and "
                "GLUE_DIAG_OFFLINE forbids downloading it.",
                "Check the name and unset GLUE_DIAG_OFFLINE, or give a folder.",
            )
        remedy = "Give a Hugging Face name, or a folder written by save_pretrained."
        if isinstance(error, OSError) and not is_folder:
            remedy += " A private or gated model needs `hf auth login`."
        return GlueDiagError(f"Cannot load {self.name}: {first_line(error)}", remedy)

    def _find_commit(self) -> str:
        """The cache keeps a file under its commit. Every other file must come from it too."""
        from transformers.utils import cached_file

        config = self.file(ADAPTER_CONFIG) or cached_file(
            self.path, "config.json", revision=self._commit, local_files_only=is_offline()
        )
        if config is None:
            raise FileNotFoundError("it has no config.json")
        return Path(config).parent.name

    def _require_folder(self) -> None:
        if not any(Path(self.path, name).is_file() for name in ("config.json", ADAPTER_CONFIG)):
            raise GlueDiagError(
                f"{self.name} is not a folder with a config.json or an {ADAPTER_CONFIG}.",
                "Give the folder that save_pretrained wrote.",
            )
        if self._commit:
            raise GlueDiagError(
                f"{self.name} is a folder, which has no revisions.",
                f"Leave {option('revision')} out.",
            )

    def _has_weights(self) -> bool:
        return any(self.file(f"{name}.index.json") or self.file(name) for name in _WEIGHTS)

    def _folder_hash(self) -> str:
        """A folder has no commit, and training may overwrite it, so its content is its revision."""
        patterns = [*_HASHED, ADAPTER_CONFIG, "adapter_model.bin"] if self.is_adapter else _HASHED
        digest = hashlib.sha256()
        for pattern in patterns:
            for path in sorted(Path(self.path).glob(pattern)):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"sha256:{digest.hexdigest()}"


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__


def _missing_package(error: Exception, records: Sequence[logging.LogRecord]) -> str | None:
    """The library's own words about a package that it lacks, if that is why it failed.

    Without protobuf, transformers only logs the fact. It then takes a SentencePiece file for
    another format, and raises an error about that.
    """
    if isinstance(error, ImportError):
        complaints = [str(error)]
    else:
        logged = [record.getMessage() for record in records]
        fallbacks = [message for message in logged if "Falling back" in message]
        complaints = list(filter(_MISSING_PACKAGE.search, [*fallbacks, str(error)]))
    return " ".join(complaints[0].split())[:600] if complaints else None


@contextmanager
def _library_warnings() -> Iterator[list[logging.LogRecord]]:
    """Collect transformers' warnings instead of printing them."""
    logger, collector = logging.getLogger("transformers"), BufferingHandler(capacity=10**6)
    handlers, propagate, level = logger.handlers, logger.propagate, logger.level
    logger.handlers, logger.propagate = [collector], False
    logger.setLevel(logging.WARNING)
    try:
        yield collector.buffer
    finally:
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)
