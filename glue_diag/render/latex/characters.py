"""How pdflatex can set a character with no package, whatever the font encoding."""

import unicodedata

STAND_IN = r"\codepoint"
"""Takes a character's number and the character, and prints the number unless it is redefined."""


def _pairs(characters: str, commands: str, form: str) -> dict[str, str]:
    return {c: form % name for c, name in zip(characters, commands.split(), strict=True)}


_TEXT = {
    **{character: "\\" + character for character in "{}$&#%_"},
    **_pairs(
        "\\~^<>|`¡¿§¶©®™°£€¥¢†‡•·…‰½¼¾¹²³ªº",
        "backslash asciitilde asciicircum less greater bar asciigrave exclamdown questiondown "
        "section paragraph copyright registered trademark degree sterling euro yen cent dagger "
        "daggerdbl bullet periodcentered ellipsis perthousand onehalf onequarter threequarters "
        "onesuperior twosuperior threesuperior ordfeminine ordmasculine",
        r"\text%s{}",
    ),
    **_pairs("ßæÆœŒøØłŁ\u0131", "ss ae AE oe OE o O l L i", r"\%s{}"),
    **_pairs(
        "ðÐþÞđĐŋŊ«»\u2039\u203a„\u201a",
        "dh DH th TH dj DJ ng NG guillemotleft guillemotright guilsinglleft guilsinglright "
        "quotedblbase quotesinglbase",
        r"{\fontencoding{T1}\selectfont\%s}",
    ),
    **_pairs("“”‘’–—\u2010\u2011\u00a0", "`` '' ` ' -- --- - - ~", "%s"),
}
_MATH = {
    **_pairs("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "A B E Z H I K M N O P T X", r"\mathrm{%s}"),  # noqa: RUF001
    **_pairs(
        "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩµ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
        "varsigma sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma "
        "Upsilon Phi Psi Omega mu",
        "\\%s",
    ),
    **_pairs(
        "×÷±≤≥≠≈∞→←↔⇒⇐⇔↑↓¬∀∃∈∧\u2228",
        "times div pm leq geq neq approx infty rightarrow leftarrow leftrightarrow Rightarrow "
        "Leftarrow Leftrightarrow uparrow downarrow neg forall exists in wedge vee",
        "\\%s",
    ),
    **_pairs("\u03bf−", "o -", "%s"),
}
_ACCENTS = _pairs(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0331",
    "` ' ^ ~ = u . \" r H v d textcommabelow c b",
    "\\%s",
)
_MATH_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot"}
_OGONEK = "\u0328"
_ABOVE = 230
"""The combining class of an accent over its letter."""


def command_for(character: str) -> str:
    r"""The LaTeX for one character: a stand-in that shows its number, if there is nothing better.

    >>> print(*map(command_for, "a%éβ中"))
    a \% \'{e} $\beta$ \codepoint{4E2D}{中}
    """
    if character in _TEXT or character.isascii():
        return _TEXT.get(character, character)
    if character in _MATH:
        return f"${_MATH[character]}$"
    if unicodedata.category(character) == "Zs":
        return " "
    base, *marks = list(unicodedata.normalize("NFD", character))
    mark = "".join(marks)
    if base in _MATH and mark in _MATH_ACCENTS:
        return f"${_MATH_ACCENTS[mark]}{{{_MATH[base]}}}$"
    if base.isascii() and base.isalpha():
        if mark == _OGONEK:
            return rf"{{\fontencoding{{T1}}\selectfont\k{{{base}}}}}"
        above = [m for m in marks if unicodedata.combining(m) == _ABOVE]
        # TeX can put one accent above a letter and one below, but cannot stack two.
        if set(marks) <= _ACCENTS.keys() and len(above) < 2:
            letter = "\\" + base if above and base in "ij" else base
            for accent in reversed(marks):
                letter = f"{_ACCENTS[accent]}{{{letter}}}"
            return letter
    return rf"{STAND_IN}{{{ord(character):04X}}}{{{character}}}"
