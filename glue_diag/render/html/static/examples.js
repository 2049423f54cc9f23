// The cards that show examples. `view` has the state, the selected rows and the search.

function exampleCard(group, number, view) {
  const reasons = new Set(group.map((row) => data.reasons && data.strings[data.reasons[row]]));
  return el(
    "li",
    { class: "card", id: `card-${number}` },
    group.map((row) => exampleRow(row, view)),
    [...reasons].filter(Boolean).map((reason) => el("p", { class: "reason", dir: "auto" }, reason)),
  );
}

function exampleRow(row, { state, selected, search }) {
  const isSelected = selected.has(row);
  return el(
    "div",
    { class: isSelected ? "row" : "row context", "data-id": data.ids[row] },
    el("div", {}, metaLine(row, isSelected), sentences(row, search)),
    el(
      "ul",
      { class: "answers" },
      el("li", { class: "gold" }, el("span", {}, "Gold"), answerText("●", "gold", folded(goldOf(row)))),
      data.models.filter((model) => isShown(model, state)).map((model) => answerLine(model, row, state, search)),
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
          el("a", { class: "badge", dir: "auto", href: linkTo({ slice: slice.id }) }, slice.name),
        )
      : el("em", {}, `in the same ${data.groupNoun}, outside this selection`),
    conflicting.has(row) && flag("⚑ conflicting gold", "The same text also has another gold label."),
    confidentlyWrong.has(row) && flag("⚑ all models confidently wrong", byId("rows").dataset.confidentlyWrong),
  );
}

// A mark means one thing at a time: what was searched for, or else where two sentences differ.
function markedTexts(row, search) {
  const [roles, texts] = [Object.keys(data.texts), textsOf(row)];
  if (search.words) return texts.map((text) => markMatches(text, search.words));
  if (data.grouped && data.partners[row] >= 0) {
    return textsOf(data.partners[row]).map((other, i) => markDifferences(texts[i], other)[0]);
  }
  const compared = roles[0] === "premise" && roles[1] === "hypothesis";
  return compared ? [...markDifferences(texts[0], texts[1]), ...texts.slice(2)] : texts;
}

function sentences(row, search) {
  const [roles, texts, shown] = [Object.keys(data.texts), textsOf(row), markedTexts(row, search)];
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
  return el("span", {}, sign, answer);
}

const LONG_REPLY = 240;

// A long reply shows its end, where the answer is, until it is opened or has the words searched for.
function folded(reply, words) {
  const characters = [...reply];
  const parts = words ? markMatches(reply, words) : [reply];
  if (characters.length <= LONG_REPLY) return el("bdi", {}, parts);
  const ending = characters.slice(-LONG_REPLY / 2).join("").replace(/\s+/g, " ");
  return el(
    "details",
    { class: "whole", open: parts.length > 1 && "" },
    el("summary", {}, "Whole reply", el("bdi", {}, `…${ending}`)),
    el("bdi", {}, parts),
  );
}

function answerLine(model, row, state, { words }) {
  const name = modelName(model);
  if (model.answers[row] === UNANSWERED) return el("li", {}, name, el("span", {}, "not answered"));
  const [symbol, meaning] = isRight(model, row) ? ["✓", "right"] : ["✗", "wrong"];
  const split = model.splits && data.strings[model.splits[row]];
  const reply = labelled && replyOf(model, row);
  const confidence = model.confidence?.[row] ?? -1;
  return el(
    "li",
    { class: state.model.includes(model.name) ? `${meaning} chosen` : meaning },
    name,
    answerText(symbol, meaning, folded(answerOf(model, row), labelled ? null : words)),
    model.values && el("span", { title: "This answer's score" }, String(Number(model.values[row].toPrecision(3)))),
    confidence >= 0 && el("span", {}, `${(Math.floor(confidence * 1000 + 1e-6) / 10).toFixed(1)}%`),
    Boolean(split) && el("small", { class: "split" }, `${model.replicates}: `, el("bdi", {}, split)),
    Boolean(reply) && reply !== answerOf(model, row) && el("div", { class: "reply" }, folded(reply, words)),
  );
}
