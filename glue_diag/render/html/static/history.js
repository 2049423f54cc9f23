// An example's history along a curve, as a strip of right and wrong.

function outcomeAt(model, row) {
  if (model.answers[row] === UNANSWERED) return "unanswered";
  return isRight(model, row) ? "right" : "wrong";
}

// Neighbouring points with one outcome. A chosen model's point stands alone.
function stretchesOf(curve, row, chosenModels) {
  const stretches = [];
  curve.models.forEach((position, place) => {
    const model = data.models[position];
    const [outcome, chosen] = [outcomeAt(model, row), chosenModels.includes(model.name)];
    const last = stretches.at(-1);
    if (last?.outcome === outcome && !last.chosen && !chosen) last.to = place;
    else stretches.push({ outcome, chosen, from: place, to: place });
  });
  return stretches;
}

function historyLine(curve, row, state) {
  const bars = stretchesOf(curve, row, state.model).map(({ outcome, chosen, from, to }) => {
    const span = from === to ? curve.labels[from] : `${curve.labels[from]} to ${curve.labels[to]}`;
    const title = `${outcome} at ${curve.attribute} ${span}`;
    return el("i", { class: chosen ? `${outcome} chosen` : outcome, style: `flex-grow:${to - from + 1}`, title });
  });
  const rights = curve.models.filter((position) => isRight(data.models[position], row)).length;
  return el(
    "li",
    { class: "history" },
    modelName(curve),
    el("span", { class: "strip", role: "img", "aria-label": `right at ${rights} of ${curve.models.length} points` }, bars),
    el("span", {}, historyOf(curve, row)?.name ?? "incomplete"),
  );
}
