// Drawing a slice's place from the address, and wiring its controls.
// This is the end of startReport(report), whose body the scripts from rows.js on make up.

const FIRST_CARDS = matchMedia("(max-width: 40rem)").matches ? 5 : 10;
const MORE_CARDS = 50;
const SEVERAL = "(several)";

const section = report.querySelector(".examples");
section.querySelector(".browser").append(byId("browser").content.cloneNode(true));
const controls = Object.fromEntries([...section.querySelectorAll("[name]")].map((each) => [each.name, each]));
let view;

function draw() {
  view = viewOf(readState());
  drawControls(view);
  drawPlace(view);
  drawConfusions(view);
  drawCount(view);
  byId("rows").replaceChildren();
  addCards(Number(view.state.cards) || FIRST_CARDS);
}

function drawControls({ state, search, partners }) {
  for (const [name, control] of Object.entries(controls)) {
    const values = [state[name]].flat();
    // A link may name several slices or models, which a menu can show but not choose.
    control.querySelector(".several")?.remove();
    if (values.length > 1) control.prepend(el("option", { class: "several", value: SEVERAL }, counted(values.length, name)));
    const value = values.length > 1 ? SEVERAL : (values[0] ?? "");
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
    control.classList.toggle("active", String(state[name]) !== String(DEFAULTS[name]));
  }
  controls.baseline.parentNode.hidden = !outcomeNamed(state.show).compares;
  controls.inside.parentNode.hidden = !search.hasLonger;
  controls.partners.parentNode.hidden = !partners.size && !state.partners;
  byId("partners").textContent = `Add ${counted(partners.size, "row")} from the same ${data.groupNoun}s`;
}

const titleOf = (slice) => (slice.level === "overall" ? "All examples" : slice.name);

function drawPlace({ state, slices }) {
  const only = slices.length === 1 && !state.missing.length ? slices[0] : null;
  const links = slices.map((slice) => el("a", { dir: "auto", href: linkTo({ slice: slice.id }) }, slice.name));
  const title = only ? titleOf(only) : state.missing.length ? "Examples" : counted(slices.length, "slice");
  section.querySelector("h2").replaceChildren(el("bdi", {}, title), only?.category ? el("small", {}, ` ${only.category}`) : "");
  const about = only ? [`${only.definition} ${only.example}`.trim()] : slices.length > 1 ? links : [];
  section.querySelector(".about").replaceChildren(...about);
  for (const place of section.querySelectorAll(".place")) {
    place.classList.toggle("current", place.dataset.slice === only?.id);
  }
}

function drawConfusions(view) {
  const links = () => [...byId("confusions").querySelectorAll("a")];
  const focused = links().indexOf(document.activeElement);
  byId("confusions").replaceChildren(...confusionCards(view));
  byId("above-confusions").hidden = !byId("confusions").children.length;
  byId("searched").hidden = !view.state.text.trim();
  controls.shares.parentNode.hidden = !isMatrix;
  links()[focused]?.focus({ preventScroll: true });
  const chosen = byId("confusions").querySelector(".chosen");
  if (chosen && focused < 0) byId("confusions").scrollLeft = chosen.offsetLeft;
}

function drawCount({ state, slices, notice, inSlices, selected, groups }) {
  byId("count").classList.toggle("notice", Boolean(notice));
  byId("download").hidden = !selected.size;
  if (notice) {
    byId("count").replaceChildren(notice);
    return;
  }
  const place = slices[0].level === "overall" ? "the suite" : anyOf(slices.map((slice) => slice.name));
  const seeded = state.answer && modelsOf(state).find((model) => model.seeds > 1);
  byId("count").replaceChildren(
    el("strong", {}, counted(selected.size, "row")),
    outcomeNamed(state.show).ofPairs ? ` in ${counted(groups.length, data.groupNoun)},` : "",
    ` of ${countText(inSlices.length)} in ${data.sampled ? "the sample of " : ""}`,
    el("bdi", {}, place),
    state.model.length > 1 ? el("span", {}, ", for ", el("bdi", {}, anyOf(state.model))) : "",
    seeded ? `, by the commonest answer of the ${seeded.replicates}` : "",
  );
}

// Returns the first card that it adds.
function addCards(count) {
  const before = byId("rows").children.length;
  const cards = view.groups.slice(before, before + count).map((group, i) => exampleCard(group, before + i + 1, view));
  byId("rows").append(...cards);
  const left = view.groups.length - before - cards.length;
  byId("more").hidden = byId("left-out").hidden = !left;
  byId("more").textContent = `Show more (${countText(left)} left)`;
  byId("left-out").textContent = `Not printed: ${countText(left)} more.`;
  return cards[0];
}

const filterBy = (changes, options) => navigate(addressWith({ ...changes, suite: report.dataset.suite, cards: "" }), options);

// Typing is one step for the back button, not one for each letter. Any other step ends it.
let typedAddress = null;
const withoutPlace = () => addressWith({ at: "" });

section.addEventListener("input", ({ target }) => {
  if (!target.name || target.value === SEVERAL) return;
  const value = target.type === "checkbox" ? target.checked && "1" : target.value;
  const isTyped = target === controls.text;
  filterBy({ [target.name]: value }, { replaces: isTyped && typedAddress === withoutPlace() });
  typedAddress = isTyped ? withoutPlace() : null;
});
controls.text.addEventListener("change", () => (typedAddress = null));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("reset").addEventListener("click", () => {
  // The slice is where the reader is, and stays.
  const slice = view.state.missing.length ? "" : view.state.slice;
  const sort = view.state.sort;
  filterBy({ slice, sort, model: "", show: "", baseline: "", gold: "", answer: "", text: "", inside: "" });
});
byId("download").addEventListener("click", () => downloadRows(view));
byId("more").addEventListener("click", () => {
  const first = addCards(MORE_CARDS);
  first.tabIndex = -1;
  first.focus({ preventScroll: true });
  amendAddress({ cards: byId("rows").children.length });
});

for (const [name, choices] of Object.entries(CHOICES)) {
  controls[name].append(...choices.map(({ id, title }) => el("option", { value: id }, title)));
}
byId("rows").classList.toggle("many-models", featured.length > 5);
byId("rows").classList.toggle("replies", !labelled);
byId("rows").classList.toggle("with-replies", labelled && data.models.some((model) => model.replies));
for (const name of ["gold", "answer"]) controls[name].parentNode.hidden = !labelled;

return { draw };
