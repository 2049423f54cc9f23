"""Where downloaded suites are kept, and the checks that let a file in."""

import codecs
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from glue_diag.atomic import write_files
from glue_diag.errors import GlueDiagError, for_shell
from glue_diag.readers.decoding import to_utf8
from glue_diag.readers.files import expand_home, read_bytes, unpack
from glue_diag.suites.download import DownloadFailed, download
from glue_diag.suites.manifest import Download, Manifest


def cache_folder() -> Path:
    chosen = os.environ.get("GLUE_DIAG_CACHE")
    return expand_home(chosen) if chosen else user_cache_path("glue-diag", appauthor=False)


def is_offline() -> bool:
    return os.environ.get("GLUE_DIAG_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


def cached_data(manifest: Manifest) -> bytes | None:
    """The cached file, if it is there and still whole."""
    try:
        return verified(manifest, _cache_path(manifest).read_bytes())
    except OSError:
        return None


def is_damaged(manifest: Manifest) -> bool:
    """Whether the cache has a file for the suite, but one that is unreadable or has changed."""
    return os.path.lexists(_cache_path(manifest)) and cached_data(manifest) is None


def fetch(manifest: Manifest) -> bytes:
    """The suite's data, from the cache or else from its addresses."""
    if (data := cached_data(manifest)) is not None:
        return data
    urls = _source(manifest).urls
    state = "is not in the cache"
    if is_damaged(manifest):
        state = f"is damaged in the cache ({_cache_path(manifest)} fails its checksum)"
    if is_offline():
        why = f"{state}, and GLUE_DIAG_OFFLINE forbids downloading it from"
        raise _unavailable(manifest, why, list(urls))
    try:
        data = download(manifest.file.name, urls, lambda content: verified(manifest, content))
    except DownloadFailed as failure:
        lines = [f"{url}\n    {reason}" for url, reason in failure.reasons.items()]
        why = f"{state}, and could not be downloaded from"
        raise _unavailable(manifest, why, lines) from None
    _store(manifest, data)
    return data


def add(manifest: Manifest, file: str | Path) -> Path:
    """Check a local copy of the suite's data, and put it in the cache."""
    urls = _source(manifest).urls
    data = verified(manifest, read_bytes(file))
    if data is None:
        raise GlueDiagError(
            f"{file} is not the data of the suite {manifest.name}: its checksum differs.",
            f"The file needed is {manifest.file.name}, with its labels and unedited, from "
            f"{urls[0]}\nTo score against your file as it is, pass it as --suite.",
        )
    return _store(manifest, data)


def _source(manifest: Manifest) -> Download:
    if manifest.download is None:
        raise GlueDiagError(
            f"The suite {manifest.name} needs no download, so there is nothing to add.",
            "Use it as it is, with --suite.",
        )
    return manifest.download


def _cache_path(manifest: Manifest) -> Path:
    return cache_folder() / "suites" / _source(manifest).checksum[:16] / manifest.file.name


def verified(manifest: Manifest, content: bytes) -> bytes | None:
    """The data file in `content`, in the form that has the right checksum."""
    return next(filter(_source(manifest).matches, _forms(content, manifest.file.name)), None)


def _forms(content: bytes, member: str) -> Iterator[bytes]:
    """The same data in each form that its checksum may have been taken of."""
    yield content
    with suppress(GlueDiagError):
        yield (data := unpack("", content, [member])[1])
        text = to_utf8("", data)[0]
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        for lines in (text, text.rstrip(b"\n") + b"\n", text.rstrip(b"\n")):
            for ends in (lines, lines.replace(b"\n", b"\r\n")):
                yield from (ends, codecs.BOM_UTF8 + ends)


def _store(manifest: Manifest, data: bytes) -> Path:
    path = _cache_path(manifest)
    try:
        write_files({path: data})
    except GlueDiagError as error:
        # On Windows the rename fails if another process got there first and has the file open.
        if cached_data(manifest) is None:
            remedy = "Set GLUE_DIAG_CACHE to a folder that you can write to."
            raise GlueDiagError(error.cause, remedy) from error
    return path


def _unavailable(manifest: Manifest, why: str, addresses: list[str]) -> GlueDiagError:
    name = manifest.name if manifest.builtin else manifest.path
    return GlueDiagError(
        f"The suite {manifest.name} {why}:\n" + "\n".join(f"  {line}" for line in addresses),
        "Fetch the file on any machine, copy it here, and run:\n"
        f"  glue-diag suite add {for_shell(name, manifest.file.name)}",
    )
