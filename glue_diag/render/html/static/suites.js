// The page shows one suite's report at a time: the one that the address names, or else the first.

const reports = [...document.querySelectorAll("article")];
const started = new Map();
for (const other of reports.slice(1)) other.remove();

const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

function showReport() {
  const report = reports.find((each) => each.dataset.suite === inAddress("suite")) ?? reports[0];
  if (!report.isConnected) document.querySelector("article").replaceWith(report);
  for (const link of document.querySelectorAll("#suites a")) {
    link.ariaCurrent = link.dataset.suite === report.dataset.suite ? "true" : null;
  }
  if (!started.has(report)) started.set(report, startReport(report));
  started.get(report).draw();
  return started.get(report);
}

function goTo(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

// The link within the page that a plain click is on. The browser then does not follow it.
function takeLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return null;
  event.preventDefault();
  return link;
}

byId("overview")?.addEventListener("click", (event) => {
  const link = takeLink(event);
  if (!link) return;
  if (link.hash !== location.hash) history.pushState(null, "", link.hash);
  const shown = showReport();
  if (inAddress("slice")) shown.goToExamples();
  else goTo(document.querySelector("article"));
});
window.addEventListener("popstate", showReport);

const first = showReport();
if (first.isFiltered()) first.goToExamples();
else if (inAddress("suite")) goTo(document.querySelector("article"));
