from hypothesis import given
from hypothesis import strategies as st
from own_suites import load

SENTENCE = st.sampled_from(["", *"abcdefg"])
PAIRS = st.lists(st.tuples(SENTENCE, SENTENCE), min_size=2, max_size=12)


def suite_of(folder, pairs):
    rows = [{"premise": p, "hypothesis": h, "label": "e"} for p, h in pairs]
    return load(folder, rows)


def slow_families(pairs):
    families = []
    for row, pair in enumerate(pairs):
        linked = [f for f in families if any(set(pair) & set(pairs[r]) - {""} for r in f)]
        families = [f for f in families if f not in linked] + [{row}.union(*linked)]
    return [
        next(n for n, f in enumerate(sorted(families, key=min)) if r in f) for r in range(row + 1)
    ]


def slow_partners(pairs):
    partners = [-1] * len(pairs)
    for row, (first, second) in enumerate(pairs):
        free = [r for r in range(row) if partners[r] < 0 and pairs[r] == (second, first)]
        if free and first and second and first != second:
            partners[row], partners[free[0]] = free[0], row
    return partners


@given(PAIRS)
def test_families_and_partners_match_their_definitions(tmp_path, pairs):
    suite = suite_of(tmp_path, pairs)
    assert suite.families.tolist() == slow_families(pairs)
    assert suite.partners.tolist() == slow_partners(pairs)


def test_the_official_set_has_289_families_and_552_pairs(glue):
    assert glue.family_count == 289
    assert glue.partners.tolist() == [row ^ 1 for row in range(2 * 552)]


def test_named_families_win_and_rows_with_none_join_by_their_sentences(tmp_path):
    data = "text,label,family\na,x,1\nb,y,1.0\na,x,2\nc,y,\nc,x,NA\nd,x,\nb,x,\n"
    assert load(tmp_path, data).families.tolist() == [0, 0, 1, 2, 2, 3, 0]


def test_a_column_that_names_families_keeps_its_own_role(tmp_path):
    data = "premise,hypothesis,label\na,h,e\na,i,n\nb,h,c\n"
    suite = load(tmp_path, data, 'columns.family = "premise"')
    assert (suite.families.tolist(), suite.texts["premise"]) == ([0, 0, 1], ["a", "a", "b"])


def test_a_sentence_is_the_same_with_its_accents_composed_or_not(tmp_path):
    suite = suite_of(tmp_path, [("caf\u00e9", "b"), ("b", "cafe\u0301")])
    assert suite.partners.tolist() == [1, 0]
