// The filters, as the address gives them. The slices and the models are lists, of which any will do.

const DEFAULTS = {
  slice: [data.slices[0].id],
  model: [],
  show: "",
  baseline: data.baseline ?? "",
  gold: "",
  answer: "",
  text: "",
  inside: "",
  sort: "",
  shares: "",
  partners: "",
  cards: "",
};

// Higher comes first. A model with no probabilities counts as half sure of every answer.
const SORTS = [
  {
    id: "",
    title: data.models.some((model) => model.confidence) ? "Confident errors" : "Errors first",
    weight: (model, row) => {
      if (model.values) return -model.values[row];
      return isWrong(model, row) ? Math.max(model.confidence?.[row] ?? 0.5, 0.01) : 0;
    },
  },
  { id: "suite", title: "The suite's order", weight: () => 0 },
  { id: "short", title: "Shortest first", weight: (_, row) => -lengthOf(row) },
];

const plainChoices = (names) => names.map((name) => ({ id: name, title: name }));
const modelChoices = plainChoices(data.models.map((model) => model.name));
const anyUnparsed = data.models.some((model) => model.answers.includes(UNPARSED));

const CHOICES = {
  slice: data.slices.map((slice) => ({
    id: slice.id,
    title: `${slice.category ? "\u2003" : ""}${slice.name} (${countText(slice.n)})`,
  })),
  model: [{ id: "", title: featured.length < data.models.length ? "Any, at the end" : "Any" }, ...modelChoices],
  show: OUTCOMES,
  baseline: modelChoices,
  gold: [{ id: "", title: "Any" }, ...plainChoices([...data.labels, NOT_ENTAILED].filter(Boolean))],
  answer: [{ id: "", title: "Any" }, ...plainChoices(anyUnparsed ? answerNames : data.labels)],
  sort: SORTS,
};
const NOUNS = { show: "filter", gold: "gold label", sort: "order" };

// `missing` names what the address asks for and this report lacks, as a link to an older one may.
function readState() {
  const given = currentParams();
  const state = { ...DEFAULTS, missing: [] };
  const suite = given.get("suite");
  if (suite && suite !== (report.dataset.suite ?? data.suite)) state.missing.push(`suite “${suite}”`);
  for (const name of Object.keys(DEFAULTS)) {
    const isKnown = (value) => CHOICES[name]?.some((choice) => choice.id === value) ?? true;
    const values = [...new Set(given.getAll(name))].filter(Boolean);
    const known = values.filter(isKnown);
    for (const value of values) if (!isKnown(value)) state.missing.push(`${NOUNS[name] ?? name} “${value}”`);
    if (known.length) state[name] = Array.isArray(DEFAULTS[name]) ? known : known[0];
  }
  return state;
}

const linkTo = (filters) => addressWith({ suite: report.dataset.suite, ...filters }, new URLSearchParams());
