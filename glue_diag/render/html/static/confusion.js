// The confusion matrices of the chosen slices. A cell opens the rows that it counts.

const COMMONEST = 15;
const isMatrix = data.labels.length <= data.largestMatrix;

function confusionCards({ state, slices, inSlices, search }) {
  if (!labelled || state.missing.length) return [];
  // The scored counts cover rows that a sampled page lacks, but know nothing of a search.
  const isScored = slices.length === 1 && slices[0].confusions.some(Boolean) && !state.text.trim();
  const rows = isScored ? [] : inSlices.filter(search.has);
  const models = data.models.filter((model) => isShown(model, state));
  return models.flatMap((model) => {
    const cells = isScored ? slices[0].confusions[data.models.indexOf(model)] : countCells(model, rows);
    if (!cells) return [];
    const over = `${isScored ? "mean" : "commonest answer"} of ${model.seeds} ${model.replicates}`;
    const caption = el("caption", {}, modelName(model), model.seeds > 1 && el("small", {}, ` ${over}`));
    const body = isMatrix ? confusionMatrix(cells, model, state, models.length > 3) : commonestConfusions(cells, model, state);
    const kind = state.model.includes(model.name) ? "card chosen" : "card";
    return el("div", { class: kind }, el("table", { class: "confusion" }, caption, body));
  });
}

// The filled cells as [gold, answer, count], as the scored ones are given.
function countCells(model, rows) {
  const cells = new Map();
  for (const row of rows) {
    const [gold, answer] = [data.gold[row], model.answers[row]];
    if (answer === UNANSWERED) continue;
    const key = gold * answerNames.length + answer;
    if (!cells.has(key)) cells.set(key, [gold, answer, 0]);
    cells.get(key)[2]++;
  }
  if (isMatrix) return [...cells.values()];
  const errors = [...cells.values()].filter(([gold, answer]) => gold !== answer);
  return errors.sort((a, b) => b[2] - a[2]).slice(0, COMMONEST);
}

function confusionCell(model, state, [gold, answer, count], share) {
  const target = { model: model.name, gold: data.labels[gold], answer: answerNames[answer] };
  const text = state.shares && share != null ? `${Math.round(100 * share)}%` : countText(count);
  const link = el(
    "a",
    {
      href: linkTo({ slice: state.slice, ...target, text: state.text, inside: state.inside }),
      "aria-label": `${text}: gold ${target.gold}, answered ${target.answer}`,
      "aria-current": Object.keys(target).every((name) => String(state[name]) === target[name]) && "true",
    },
    text,
  );
  const kind = gold === answer ? "diagonal" : "negative";
  return el("td", { class: `score ${kind}`, style: `--depth:${share ?? 0}` }, link);
}

// The columns are in the order of the rows, whose names are whole, so several matrices can cut them.
function confusionMatrix(cells, model, state, isNarrow) {
  const columns = cells.some((cell) => cell[1] === UNPARSED) ? answerNames : data.labels;
  const counts = data.labels.map(() => columns.map(() => 0));
  for (const [gold, answer, count] of cells) counts[gold][answer] = count;
  const rows = counts.map((row, gold) => {
    const total = row.reduce((sum, count) => sum + count);
    const cell = (count, answer) =>
      confusionCell(model, state, [gold, answer, count], total ? count / total : null);
    return el("tr", {}, el("th", { scope: "row" }, el("bdi", {}, data.labels[gold])), row.map(cell));
  });
  const start = (name) => [...name].slice(0, 4).join("");
  const canCut = isNarrow && new Set(data.labels.map(start)).size === data.labels.length;
  const heading = (name, answer) => {
    const isCut = canCut && answer !== UNPARSED && [...name].length > 5;
    return el("th", { scope: "col" }, el("bdi", {}, isCut ? el("abbr", { title: name }, `${start(name)}.`) : name));
  };
  return [el("thead", {}, el("tr", {}, el("td"), columns.map(heading))), el("tbody", {}, rows)];
}

function commonestConfusions(cells, model, state) {
  const top = ["Commonest errors: gold → answer", "rows"].map((name) => el("th", { scope: "col" }, name));
  const rows = cells.map((cell) => {
    const names = [el("bdi", {}, data.labels[cell[0]]), " → ", el("bdi", {}, answerNames[cell[1]])];
    return el("tr", {}, el("th", { scope: "row" }, names), confusionCell(model, state, cell, null));
  });
  return [el("thead", {}, el("tr", {}, top)), el("tbody", {}, rows)];
}
