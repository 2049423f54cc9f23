// The cards that show examples, with both directions of a pair together.

// Each selected row with its partner, in the order in which either is first met.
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

function exampleCard(group, selected, state) {
  const reasons = new Set(group.map((row) => data.reasons && data.strings[data.reasons[row]]));
  return el(
    "li",
    { class: "card" },
    group.map((row) => exampleRow(row, selected.has(row), state)),
    [...reasons].filter(Boolean).map((reason) => el("p", { class: "reason", dir: "auto" }, reason)),
  );
}

function exampleRow(row, isSelected, state) {
  return el(
    "div",
    { class: isSelected ? "row" : "row context", "data-id": data.ids[row] },
    el("div", {}, metaLine(row, isSelected), sentences(row)),
    el(
      "ul",
      { class: "answers" },
      el("li", { class: "gold" }, el("span", {}, "Gold"), answerText("●", "gold", goldOf(row))),
      data.models.filter((model) => isShown(model, state)).map((model) => answerLine(model, row)),
      data.curves.map((curve) => historyLine(curve, row, state)),
    ),
  );
}

function metaLine(row, isSelected) {
  const flag = (text, title) => el("span", { class: "badge caution", title }, text);
  const detailed = tagsOf[row].filter(
    (slice) => slice.level !== "category" || !tagsOf[row].some((tag) => tag.category === slice.name),
  );
  return el(
    "div",
    { class: "meta" },
    el("bdi", {}, `id ${data.ids[row]}`),
    isSelected
      ? detailed.map((slice) =>
          el("a", { class: "badge", dir: "auto", href: fragmentOf({ slice: slice.id }) }, slice.name),
        )
      : el("em", {}, `in the same ${data.groupNoun}, outside this selection`),
    conflicting.has(row) && flag("⚑ conflicting gold", "The same text also has another gold label."),
    confidentlyWrong.has(row) && flag("⚑ all models confidently wrong", byId("rows").dataset.confidentlyWrong),
  );
}

function sentences(row) {
  const roles = Object.keys(data.texts);
  const texts = textsOf(row);
  const compared = roles[0] === "premise" && roles[1] === "hypothesis";
  let shown = compared ? [...markDifferences(texts[0], texts[1]), ...texts.slice(2)] : texts;
  if (data.grouped && data.partners[row] >= 0) {
    shown = textsOf(data.partners[row]).map((other, i) => markDifferences(texts[i], other)[0]);
  }
  return el(
    "dl",
    { class: "sentences" },
    roles.flatMap((role, i) =>
      texts[i] ? [el("dt", {}, role), el("dd", { dir: "auto", lang: data.language || null }, shown[i])] : [],
    ),
  );
}

// A long name breaks after a slash, and not within a number.
const modelName = ({ name, short }) =>
  el("bdi", { title: name }, short.split(/(?<=\/)/).flatMap((part, i) => (i ? [el("wbr"), part] : part)));

function answerText(symbol, meaning, answer) {
  const sign = el("span", { role: "img", "aria-label": meaning }, symbol);
  return el("span", {}, sign, folded(answer));
}

const LONG_REPLY = 240;

// A long reply shows its end, where the answer is, until it is opened.
function folded(reply) {
  const characters = [...reply];
  if (characters.length <= LONG_REPLY) return el("bdi", {}, reply);
  const ending = characters.slice(-LONG_REPLY / 2).join("").replace(/\s+/g, " ");
  return el(
    "details",
    { class: "whole" },
    el("summary", {}, "Whole reply", el("bdi", {}, `…${ending}`)),
    el("bdi", {}, reply),
  );
}

function answerLine(model, row) {
  const name = modelName(model);
  if (model.answers[row] === UNANSWERED) return el("li", {}, name, el("span", {}, "not answered"));
  const [symbol, meaning] = isRight(model, row) ? ["✓", "right"] : ["✗", "wrong"];
  const split = model.splits && data.strings[model.splits[row]];
  const reply = labelled && model.replies && data.strings[model.replies[row]];
  const confidence = model.confidence?.[row] ?? -1;
  return el(
    "li",
    { class: meaning },
    name,
    answerText(symbol, meaning, answerOf(model, row)),
    model.values && el("span", { title: "This answer's score" }, String(Number(model.values[row].toPrecision(3)))),
    confidence >= 0 && el("span", {}, `${(Math.floor(confidence * 1000 + 1e-6) / 10).toFixed(1)}%`),
    split && el("small", { class: "split" }, `${model.replicates}: `, el("bdi", {}, split)),
    reply && reply !== answerOf(model, row) && el("div", { class: "reply" }, folded(reply)),
  );
}
