// The rows that a state selects, in the order of their cards.

function viewOf(state) {
  const slices = state.slice.map(sliceNamed);
  const search = searchFor(state);
  const notice = whyNothingFits(state);
  const inSlices = [...new Set(slices.flatMap((slice) => slice.rows))];
  const rows = notice ? [] : sorted(selectRows(state, slices, search), state);
  const selected = new Set(rows);
  const partners = new Set(rows.flatMap(groupOf).filter((row) => !selected.has(row)));
  // The rows of a pair share a card only where the pair is the point, since that disturbs the order.
  const inPairs = state.partners || data.grouped || outcomeNamed(state.show).ofPairs;
  const isOnCard = (row) => state.partners || selected.has(row);
  const groups = inPairs ? groupPairs(rows).map((group) => group.filter(isOnCard)) : rows.map((row) => [row]);
  return { state, slices, search, notice, inSlices, selected, partners, groups };
}

function whyNothingFits(state) {
  if (state.missing.length) return `This report has no ${anyOf(state.missing)}. The link may be from another report.`;
  const isOnlyBaseline = state.model.length === 1 && state.model[0] === state.baseline;
  if (outcomeNamed(state.show).compares && isOnlyBaseline) {
    return `${state.baseline} is the baseline, and cannot differ from itself. Choose another model or baseline.`;
  }
  return "";
}

const modelsOf = (state) => (state.model.length ? state.model.map(modelNamed) : featured);

// A row is selected if any one of the models meets every condition on it.
function selectRows(state, slices, search) {
  const [models, baseline] = [modelsOf(state), modelNamed(state.baseline)];
  const { test } = outcomeNamed(state.show);
  const answer = answerNames.indexOf(state.answer);
  const hasGold = (row) => (state.gold === NOT_ENTAILED ? goldOf(row) !== "entailment" : goldOf(row) === state.gold);
  const meets = (model, row, slice) =>
    model.answers[row] !== UNANSWERED &&
    (answer < 0 || model.answers[row] === answer) &&
    test(model, row, baseline, slice);
  const aboutAnswers = state.model.length || state.show || answer >= 0;
  const fits = (row, slice) =>
    (!state.gold || hasGold(row)) &&
    (!aboutAnswers || models.some((model) => meets(model, row, slice))) &&
    search.has(row);
  return [...new Set(slices.flatMap((slice) => slice.rows.filter((row) => fits(row, slice))))];
}

function sorted(rows, state) {
  const { weight } = SORTS.find((sort) => sort.id === state.sort);
  const weights = new Float64Array(data.ids.length);
  for (const model of modelsOf(state)) for (const row of rows) weights[row] += weight(model, row);
  return rows.sort((a, b) => weights[b] - weights[a] || a - b);
}

// Each row with its partners, in the order in which any of them is first met.
function groupPairs(rows) {
  const seen = new Set();
  const groups = [];
  for (const row of rows) {
    if (seen.has(row)) continue;
    const group = groupOf(row);
    for (const member of group) seen.add(member);
    groups.push(group);
  }
  return groups;
}
