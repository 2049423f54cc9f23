"""How long names are cut."""

from hypothesis import given
from hypothesis import strategies as st

from glue_diag.analysis.names import shorten

WORDS = st.lists(st.sampled_from(["org/", "bert-", "large_", "step", "1", "20", " "]), max_size=12)


@given(st.lists(WORDS.map("".join), unique=True, max_size=8), st.integers(8, 30))
def test_names_fit_and_stay_distinct_and_only_long_ones_change(names, room):
    short = shorten(names, room)
    assert len(set(short)) == len(names)
    for name, cut in zip(names, short, strict=True):
        assert len(cut) <= room
        assert cut == name or len(name) > room


def test_names_that_differ_only_in_the_middle_keep_the_middle():
    names = [f"first-of-many-words-{size}-and-as-many-after-it" for size in ("base", "large")]
    other = "another-long-name-altogether"
    assert shorten([*names, other], 11) == ["…base…", "…large…", "anoth…ether"]


def test_the_measure_decides_what_fits_and_ends_stay_whole():
    def wide_m(text):
        return len(text) + 2 * text.count("m")

    assert shorten(["iiiiii", "mmmmmm"], 11, wide_m, [" (1)", " (2)"]) == ["iiiiii (1)", "m…m (2)"]
