// The kinds of row that the Show menu offers. Each is a test of one model on one row.

const several = data.models.length > 1;
const paired = !data.grouped && data.partners.some((partner) => partner >= 0);
const fixed = (model, row, baseline) => isRight(model, row) && isWrong(baseline, row);
const broken = (model, row, baseline) => fixed(baseline, row, model);
// With no labels, two answers that are both wrong, or both right, may still differ.
const differ = (model, other, row) =>
  model.answers[row] !== other.answers[row] || answerOf(model, row).trim() !== answerOf(other, row).trim();

// A test of both directions holds for a pair that lies wholly in the slice, as it is counted.
const ofPair = (test) => (model, row, _, slice) => {
  const other = data.partners[row];
  if (other < 0 || !isIn(slice, other)) return false;
  const readable = (answer) => answer !== UNANSWERED && answer !== UNPARSED;
  const [answer, reverse] = [model.answers[row], model.answers[other]];
  return readable(answer) && readable(reverse) && test(answer, reverse, data.gold[row], data.gold[other]);
};

// Whether a model gives a row's group one readable answer; null where parity does not count the group.
function isConsistent(model, row, slice) {
  const group = groupOf(row);
  const counts = (member) =>
    model.answers[member] !== UNANSWERED && isIn(slice, member);
  if (group.length < 2 || !group.every(counts)) return null;
  return group.every((member) => model.answers[member] === model.answers[row] && model.answers[row] !== UNPARSED);
}

const madeConsistent = (model, row, baseline, slice) =>
  isConsistent(model, row, slice) === true && isConsistent(baseline, row, slice) === false;
const madeInconsistent = (model, row, baseline, slice) => madeConsistent(baseline, row, model, slice);
const ofParity = { offered: data.grouped && several, compares: true, ofPairs: true };

const OUTCOMES = [
  { id: "", title: "Every row", test: () => true },
  { id: "wrong", title: "Wrong answers", test: isWrong },
  { id: "right", title: "Right answers", test: isRight },
  ...data.histories.map((kind) => ({
    id: kind.id,
    title: kind.name[0].toUpperCase() + kind.name.slice(1),
    offered: data.curves.length > 0,
    test: (model, row) => model.curve && historyOf(model.curve, row) === kind,
  })),
  {
    id: "all-wrong",
    title: "All models wrong",
    offered: featured.length > 1,
    test: (_, row) => featured.every((model) => isWrong(model, row)),
  },
  {
    id: "disagree",
    title: "Models disagree",
    offered: featured.length > 1,
    test: (model, row) => featured.some((other) => other.answers[row] !== UNANSWERED && differ(model, other, row)),
  },
  {
    id: "unstable",
    title: `${data.replicates} disagree`,
    offered: data.models.some((model) => model.seeds > 1),
    test: (model, row) => model.seeds > 1 && data.strings[model.splits[row]] !== "",
  },
  { id: "fixed", title: "Fixed since the baseline", offered: several, compares: true, test: fixed },
  { id: "broken", title: "Broken since the baseline", offered: several, compares: true, test: broken },
  {
    id: "changed",
    title: "Fixed or broken",
    offered: several,
    compares: true,
    test: (...given) => fixed(...given) || broken(...given),
  },
  {
    id: "both-right",
    title: "Both directions right",
    offered: paired,
    ofPairs: true,
    test: ofPair((answer, reverse, gold, goldReverse) => answer === gold && reverse === goldReverse),
  },
  {
    id: "same-answer",
    title: "Same answer, though the label changes",
    offered: paired,
    ofPairs: true,
    test: ofPair((answer, reverse, gold, goldReverse) => answer === reverse && gold !== goldReverse),
  },
  {
    id: "one-way",
    title: "Contradiction one way only",
    offered: paired && CONTRADICTION >= 0,
    ofPairs: true,
    test: ofPair((answer, reverse) => (answer === CONTRADICTION) !== (reverse === CONTRADICTION)),
  },
  {
    id: "flips",
    title: `Answer changes within the ${data.groupNoun}, or is unparsed`,
    offered: data.grouped,
    ofPairs: true,
    test: (model, row, _, slice) => isConsistent(model, row, slice) === false,
  },
  { id: "parity-fixed", title: "Parity fixed since the baseline", ...ofParity, test: madeConsistent },
  { id: "parity-broken", title: "Parity broken since the baseline", ...ofParity, test: madeInconsistent },
  {
    id: "parity-changed",
    title: "Parity fixed or broken",
    ...ofParity,
    test: (...given) => madeConsistent(...given) || madeInconsistent(...given),
  },
  {
    id: "confidently-wrong",
    title: "All models confidently wrong",
    offered: confidentlyWrong.size > 0,
    test: (_, row) => confidentlyWrong.has(row),
  },
  { id: "conflicting", title: "Conflicting gold", offered: conflicting.size > 0, test: (_, row) => conflicting.has(row) },
].filter((outcome) => outcome.offered !== false);

const outcomeNamed = (id) => OUTCOMES.find((outcome) => outcome.id === id);
