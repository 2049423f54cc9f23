// Links and controls change the address, and the address draws the page.
// It shows one suite's report at a time: the one that the address names, or else the first.

const reports = [...document.querySelectorAll("article")];
const started = new Map();
for (const other of reports.slice(1)) other.remove();

// These say how the reader looks at the page, and outlast a link to other rows.
const KEPT = ["order", "sort", "shares", "partners", "open", "closed"];
const ABOUT_ROWS = ["show", "gold", "answer", "text"];

function drawPage() {
  const params = currentParams();
  const report = reports.find((each) => each.dataset.suite === params.get("suite")) ?? reports[0];
  if (!report.isConnected) document.querySelector("article").replaceWith(report);
  if (!started.has(report)) {
    started.set(report, startReport(report));
    offerSorting(report, (order) => navigate(addressWith({ order })));
  }
  started.get(report).draw();
  applyOrders(params.getAll("order"));
  applyToggles();
}

// Where an address leads: its place, or else its rows, its slice or its suite.
function land() {
  if (returnToPlace()) return;
  const params = currentParams();
  const hasNotice = Boolean(document.querySelector("#count.notice"));
  if (hasNotice || ABOUT_ROWS.some((name) => params.has(name))) goTo(byId("filters"));
  else if (params.has("slice") || params.has("model")) goTo(document.querySelector(".examples h2"));
  else if (params.has("suite")) goTo(document.querySelector("article"));
  else scrollTo(0, 0);
}

// One step for the back button, unless it `replaces` the last. `leads` is given for a link.
function navigate(fragment, { replaces = false, leads = false } = {}) {
  rememberPlace();
  unwritten = { fragment, isStep: !replaces || unwritten?.isStep };
  drawPage();
  if (leads) land();
  rememberPlace();
}

function follow(link) {
  const [now, next] = [currentParams(), paramsOf(link.hash)];
  if (next.has("at")) {
    const fold = byId(`${next.get("at")}-fold`)?.id;
    const open = [...new Set([...now.getAll("open"), fold])];
    navigate(addressWith({ at: next.get("at"), open }), { leads: true });
    return;
  }
  const kept = Object.fromEntries(KEPT.map((name) => [name, now.getAll(name)]));
  navigate(addressWith(kept, next), { leads: !link.closest("#confusions") });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});
// A toggle event does not bubble, so it is caught on its way down.
document.addEventListener("toggle", rememberToggle, true);
document.addEventListener("change", rememberToggle);

// Browsers leave a focused cell where it is if it lies under a sticky column or heading.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".matrix :focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(rememberPlace, 100);
});

// A copied link to a section names no suite, but the section's id has the suite's number.
function nameSuiteOfPlace() {
  const number = currentParams().get("at")?.match(/^suite-(\d+)-/)?.[1];
  const suite = reports[number - 1]?.dataset.suite;
  if (suite && !currentParams().has("suite")) amendAddress({ suite });
}

function openAddress() {
  nameSuiteOfPlace();
  drawPage();
  land();
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  openAddress();
  // After this event the browser itself scrolls to a pasted fragment, or to the top.
  requestAnimationFrame(land);
});
openAddress();
