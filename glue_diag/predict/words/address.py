"""An endpoint's address and key, and keeping every secret out of what is printed or written."""

import hashlib
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from glue_diag.errors import GlueDiagError, option

KEY_VARIABLE = "OPENAI_API_KEY"
ROUTE = "/chat/completions"
_HIDDEN = "***"
_COMMON_SEGMENT = re.compile(
    r"|api|openai|compat(?:ible-mode)?|inference|deployments|engines|models|v\d{1,2}(?:beta\d?)?"
)
"""Some gateways put the key in the path, so only these parts of one are shown."""
_SECRET_NAME = re.compile(r"(?:key|token|secret|password|authorization|credentials?)$", re.I)
_SHORTEST_SECRET = 4


class Address:
    """Where requests go, and with which key.

    >>> Address("https://me:s3cret@llm.example:8443/s3cret/v1/chat/completions?key=s3cret").shown
    'https://llm.example:8443/***/v1'
    """

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise GlueDiagError(
                f"{option('endpoint')} is not an address that starts with http:// or https://.",
                f"Give the server's base URL, as in {option('endpoint', 'http://localhost:8000/v1')}",
            )
        path = parts.path.rstrip("/").removesuffix(ROUTE)
        self.base_url = f"{parts.scheme}://{parts.netloc}{path}"
        self.query = dict(parse_qsl(parts.query, keep_blank_values=True))
        self.key = _key()

        private = [part for part in path.split("/") if not _COMMON_SEGMENT.fullmatch(part)]
        public = (_HIDDEN if part in private else part for part in path.split("/"))
        self.shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{'/'.join(public)}"
        # A hidden segment may name the model, as Azure's deployment does, so runs that differ in
        # one must be told apart. Six digits do that, and are too few to find a key from.
        self.path_checksum = (
            hashlib.sha256(ascii(path).encode()).hexdigest()[:6] if private else None
        )
        in_query = [pair.partition("=")[2] or pair for pair in parts.query.split("&")]
        written = [parts.username or "", parts.password or "", *private, *in_query]
        self._secrets = {self.key, *written, *map(unquote, written), *self.query.values()}

    def hidden_in_fields(self, fields: Any) -> Any:
        """Request fields without the values of any, however deep, that are named like secrets."""
        if isinstance(fields, list):
            return list(map(self.hidden_in_fields, fields))
        if not isinstance(fields, Mapping):
            return fields
        shown = {}
        for name, value in fields.items():
            if _SECRET_NAME.search(name):
                self._secrets.add(str(value))
                value = _HIDDEN
            shown[name] = self.hidden_in_fields(value)
        return shown

    def hidden_in(self, text: str) -> str:
        """A server's or a library's words, without any secret that they repeat."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, _HIDDEN)
        return text


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    # The HTTP library would refuse such a header, and quote it in doing so.
    if not (key.isascii() and key.isprintable()):
        raise GlueDiagError(
            f"{KEY_VARIABLE} holds a line break or another character that no key has.",
            "Set it again, to the key alone.",
        )
    return key
