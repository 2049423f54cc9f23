"""Loading a spaCy pipeline that can parse English."""

from typing import TYPE_CHECKING

from glue_diag.errors import GlueDiagError, listing, quoted
from glue_diag.readers.files import expand_home

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"

_NEEDED = {"TAG": "tagger", "POS": "attribute ruler", "LEMMA": "lemmatizer", "DEP": "parser"}
_PROBE = "The letter was written by a friend."


def load_pipeline(name: str = DEFAULT_MODEL) -> "Language":
    """An installed pipeline by its name, or a saved one by its folder."""
    import spacy
    from spacy.util import is_package

    folder = expand_home(name)
    if not is_package(name) and not (folder / "config.cfg").is_file():
        raise GlueDiagError(f"The spaCy model {quoted(name)} is not installed.", _how_to_get(name))
    try:
        nlp = spacy.load(name if is_package(name) else folder)
        probe = nlp(_PROBE)
    except (OSError, ValueError, ImportError, AttributeError, TypeError, KeyError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise GlueDiagError(
            f"spaCy cannot load the model {quoted(name)}: {reason}",
            "Run `python -m spacy validate` to see which models fit this version of spaCy.",
        ) from None
    remedy = f"Use one of spaCy's English pipelines, such as {DEFAULT_MODEL}."
    if nlp.lang != "en":
        raise GlueDiagError(
            f"The spaCy model {quoted(name)} is for the language {quoted(nlp.lang)}, and the "
            "rules are for English.",
            remedy,
        )
    if lacking := [part for key, part in _NEEDED.items() if not probe.has_annotation(key)]:
        raise GlueDiagError(
            f"The spaCy model {quoted(name)} has no {listing(lacking, joint='or')}.", remedy
        )
    if "pobj" not in {token.dep_ for token in probe}:
        raise GlueDiagError(
            f"The spaCy model {quoted(name)} has other dependency labels than the rules read.",
            remedy,
        )
    return nlp


def _how_to_get(name: str) -> str:
    if not (name.startswith("en_") and name.isidentifier()):
        return f"Name an installed English model, such as {DEFAULT_MODEL}, or a model's folder."
    return (
        f"Install it with one of:\n  python -m spacy download {name}\n"
        f"  conda install -c conda-forge spacy-model-{name}"
    )
