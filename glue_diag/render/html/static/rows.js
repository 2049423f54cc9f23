// The embedded examples, and the models' answers to them.

const data = JSON.parse(report.querySelector("script").textContent);
const UNANSWERED = -1;
// With no labels, an answer is 0 if it is right and 1 if not, and the model's reply is shown.
const labelled = data.labels.length > 0;
const UNPARSED = labelled ? data.labels.length : NaN;
const answerNames = [...data.labels, "(unparsed)"];
const CONTRADICTION = data.labels.indexOf("contradiction");
const NOT_ENTAILED = data.labels.includes("entailment") && CONTRADICTION >= 0 ? "not_entailment" : null;
const conflicting = new Set(data.conflicting);
const confidentlyWrong = new Set(data.confidentlyWrong);

const modelNamed = (name) => data.models.find((model) => model.name === name);
const sliceNamed = (id) => data.slices.find((slice) => slice.id === id);
const textColumns = Object.values(data.texts);
const textsOf = (row) => textColumns.map((column) => data.strings[column[row]]);
const lengthOf = (row) => textColumns.reduce((sum, column) => sum + data.strings[column[row]].length, 0);
const goldOf = (row) => (labelled ? data.labels[data.gold[row]] : data.strings[data.targets[row]]);
const replyOf = (model, row) => (model.replies ? data.strings[model.replies[row]] : "");
const answerOf = (model, row) => (labelled ? answerNames[model.answers[row]] : replyOf(model, row));
const isRight = (model, row) => model.answers[row] === data.gold[row];
const isWrong = (model, row) => model.answers[row] !== UNANSWERED && !isRight(model, row);

// Among many points on curves, only a few models are shown and searched until another is chosen.
const featured = data.models.filter((model) => model.featured);
const isShown = (model, state) =>
  model.featured || state.model.includes(model.name) || (outcomeNamed(state.show).compares && model.name === state.baseline);
for (const curve of data.curves) for (const position of curve.models) data.models[position].curve = curve;
const historyOf = (curve, row) => data.histories[curve.histories[row]];

const tagsOf = data.ids.map(() => []);
for (const slice of data.slices) {
  if (slice.isTag) for (const row of slice.rows) tagsOf[row].push(slice);
}

const isIn = (slice, row) => (slice.members ??= new Set(slice.rows)).has(row);

// A row with its partner, or with all the other rows of its minimal group.
function groupOf(row) {
  const group = [row];
  for (let next = data.partners[row]; next >= 0 && next !== row; next = data.partners[next]) group.push(next);
  return group;
}
