import pytest

from glue_diag.readers.labels import THREE_WAY, TWO_WAY, Vocabulary
from glue_diag.readers.replies import ReplyReader

NEUTRAL = [
    "Neutral.",
    "Answer: neutral\nNo, the hypothesis does not follow.",
    "**Neutral**",
    "✅ Neutral",
    "Label: NEUTRAL",
    "**Answer:** _neutral_",
    "The correct answer is: 'neutral'.",
    "C) Neutral",
    "Answer: C. Neutral",
    "Answer: (B) neutral",
    r"$\boxed{\text{neutral}}$",
    "<answer>\nneutral\n</answer>",
    "neutral<|eot_id|>",
    "### Answer\nNeutral\n### Explanation\nA contradiction needs a conflict.",
    '```json\n{"reasoning": "It looks like entailment.", "label": "neutral"}\n```',
    '{"label": "neutral", "why": "The relationship is entailment in one reading."}',
    "<think>Answer: entailment</think>neutral",
    "[THINK]It is entailment.[/THINK]Neutral",
    "<|channel>thought\nThe answer is entailment. Or is it?<channel|>Neutral, as it does not say.",
    "analysisLooks like entailment.assistantfinalNeutral",
    "Neutral\n\nThe premise does not entail the hypothesis, and there is no contradiction.",
    "Neutral, because the premise neither entails nor contradicts it.",
    "It is not entailment but neutral.",
    "Is it entailment? No. It is neutral.",
    "Entailment: no\nContradiction: no\nNeutral: yes",
    "Answer: neutral. If it said 'all', the answer would be entailment.",
    "Label: neutral\nExplanation: the relationship is not a contradiction.",
    "Label: neutral\nExplanation: the relationship is not entailment.",
    "Answer: entailment. Wait, the answer is neutral.",
    "One might think the correct answer is entailment. Answer: neutral",
    "Final answer: neutral (not entailment)",
    "Answer: neutral, since a contradiction needs more.",
    "neutral\n\nPremise: A dog runs.\nHypothesis: An animal runs.\nAnswer: entailment",
    "Say entailment, neutral or contradiction.\nPremise: A.\nHypothesis: B.\nAnswer: neutral",
    "The premise does not mention her age, making it neutral.",
    "The premise neither entails nor contradicts the hypothesis, so the relationship is neutral.",
    "Entailment would require more. This is neutral.",
    "Neutral. The premise entails that a dog ran, but says nothing of a cat.",
    "The relationship between the two sentences is neutral. A contradiction needs a conflict.",
    "1. Entailment: all must go.\n2. Contradiction: none may go.\nSo this is neutral.",
    "Neutral\n\nAnswer:",
    "Answer: neutral\nAlternative label: entailment",
    "Answer: neutral\nIn a looser reading the answer is entailment.",
    "neutral\nNothing is said.\n\nPremise: A.\nHypothesis: B.\nAnswer: entailment",
    "Premise: A.\nAnswer: entailment\n\nPremise: B.\nAnswer: neutral",
    "The correct answer is <<<neutral>>>.",
    "<<Neutral>>",
    "<neutral>",
    "<<<The premise leaves it open, so the pair is neutral>>>",
    "Answer: &lt;neutral&gt;",
    "Answer: 【neutral】",
    "<b>Neutral</b>",
    "<entailment>no</entailment><neutral>yes</neutral>",
    "<|begin_of_thought|>Answer: entailment<|end_of_thought|>It is neutral.",
    "Entailment: no / Neutral: yes",
    "Entailment: No Neutral: Yes Contradiction: No",
    "Neutral: yes Contradiction: no Entailment: no",
    "Entailment - No\nNeutral - Yes\nContradiction - No",
    "Neutral: yes\nEntailment: no",
    "Entailment: No, Neutral: Yes, Contradiction: No",
    "| Entailment | No |\n| Neutral | Yes |\n| Contradiction | No |",
    '{"entailment": false, "neutral": true, "contradiction": false}',
    '{"entailment": 0, "neutral": 1, "contradiction": 0}',
    "- [ ] Entailment\n- [x] Neutral\n- [ ] Contradiction",
    "✅ Neutral\n❌ Entailment",
    "Entailment ❌\nNeutral ✅",
    "~~Entailment~~ Neutral",
    "Entailment: No, it is neutral.",
    "Entailment: no\nOn reflection it is open.\nFinal answer: neutral",
    "Neutral - no dog is mentioned.",
    "Neutral - not enough information.",
    "Neutral. No information is given.",
    "Neutral - does not follow.",
    "Neutral (0)",
    "No, neutral.",
]
UNCLEAR = [
    "The premise entails the negation of the hypothesis.",
    "The premise entails that he is a man. The hypothesis says he is tall, which we",
    "I need the premise to determine entailment.",
    "Premise: His tone was neutral.\nHypothesis: He spoke.\nAnswer:",
    "Premise: A.\nAnswer: entailment\n\nPremise: B.\nAnswer: I don't know",
    "",
    "I cannot tell.",
    "This is not entailment.",
    "Either neutral or contradiction.",
    "Answer: entailment or neutral",
    "Answer: entailment/neutral",
    "Answer: C",
    "Answer: not neutral",
    "Entailment?",
    "1. entailment\n2. neutral\n3. contradiction",
    "- entailment\n- neutral\n- contradiction",
    "<think>So the answer is entailment",
    "Answer: entailment. Wait, no. It is neutral.",
    "To decide whether the premise entails the hypothesis, we first",
    "This is a textual entailment task, and I need more context.",
    "The pronoun is gender-neutral.",
    "The premise fails to entail it.",
    "<seed:think>So the answer is entailment",
    "<|channel>thought\nSo the answer is entailment",
    "◁think▷So the answer is entailment",
    "<|START_THINKING|>So the answer is entailment",
    "analysisWe compare them. So the answer is entailment",
    "<think>Hm.</think>Neutral.<think>Or the answer is entailment",
    "Answer: <entailment|neutral|contradiction>",
    "Entailment: no / Neutral: no",
    "Entailment: yes / Neutral: yes",
    "Entailment or contradiction: no",
    "Answer: neutral\nNeutral: no",
    "✅ Neutral ❌ Entailment",
    "Is it neutral rather than entailment? No.",
    "Contradiction (false). The premise entails that he left.",
    "Entailment - does not follow.",
    "No, entailment.",
    "Entailment: No the premise says less.",
]


@pytest.mark.parametrize("reply", NEUTRAL)
def test_the_final_answer_counts_and_not_the_reasoning(reply):
    assert ReplyReader(Vocabulary(THREE_WAY)).read(reply) == "neutral"


@pytest.mark.parametrize("reply", UNCLEAR)
def test_an_unclear_reply_has_no_label(reply):
    assert ReplyReader(Vocabulary(THREE_WAY)).read(reply) is None


@pytest.mark.parametrize(
    "form",
    [
        "{} - No", "{} — no, because he left.", "**{}:** No", "{} (no)", "{}? No.", "{}\nNo",
        "{}... no.", "Answer: {} - No", "Final answer: {}: false", "{} = 0", "{}: N/A", "{} ❌",
        "{} - not applicable", "{} - does not hold.", "{} -> no", "No - {}", "No: {}", "❌ {}",
        "[ ] {}", "Ruled out: {}", "Not {}", "<{0}>false</{0}>",
    ],
)  # fmt: skip
def test_a_label_beside_its_denial_is_not_the_answer(form):
    reader = ReplyReader(Vocabulary(THREE_WAY))
    assert [reader.read(form.format(label.title())) for label in THREE_WAY] == [None] * 3


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("This is not entailment.", "not_entailment"),
        ("Answer: Non-entailment", "not_entailment"),
        (r"not\_entailment", "not_entailment"),
        ("The premise doesn't entail the hypothesis.", "not_entailment"),
        ("The answer is not entailment.", "not_entailment"),
        ("There is no doubt that this is entailment.", "entailment"),
        ("He did not go which entails that he stayed.", "entailment"),
        ("I do not think that this is a case of entailment.", None),
        ("entailment or not_entailment", None),
        ("Entailment - No", "not_entailment"),
        ("Answer: Entailment: false", "not_entailment"),
        ("Entailment - Yes", "entailment"),
        ("Not entailment - No", None),
    ],
)
def test_denied_entailment_is_an_answer_on_a_two_way_suite(reply, label):
    assert ReplyReader(Vocabulary(TWO_WAY)).read(reply) == label


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("Yes, it follows.", "entailment"),
        ("No. Nothing is said of it.", "not_entailment"),
        ("There is no way out.\nAnswer: yes", "entailment"),
        ("There is no telling.", None),
    ],
)
def test_words_that_labels_explains_count_in_the_place_of_an_answer(reply, label):
    vocabulary = Vocabulary(TWO_WAY)
    [meanings] = vocabulary.orders("yes:entailment,no:not_entailment")
    assert ReplyReader(vocabulary, meanings).read(reply) == label


@pytest.mark.parametrize(
    ("labels", "reply", "label"),
    [
        (["positive", "very positive"], "I find it very positive.", "very positive"),
        (["正面", "负面"], "答案是正面。", "正面"),
        (["A", "B"], "Answer: B", "B"),
        (["A", "B"], "<<<B>>>", "B"),
        (["A", "B"], "<b>A</b>", "A"),
        (["toxic", "safe"], "Toxic - No", None),
        (["A", "B"], "It is a hard one to call.", None),
        (["yes", "no"], "There is no doubt about it. Yes.", "yes"),
    ],
)
def test_a_suites_own_labels_are_found(labels, reply, label):
    assert ReplyReader(Vocabulary(labels)).read(reply) == label
