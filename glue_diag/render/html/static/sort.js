// Sortable tables. An order is "table.column.direction", or "" for the order written.

const sortables = [];

// Each press moves on: ascending, descending, as written.
function offerSorting(within, onOrder) {
  const next = { none: "ascending", ascending: "descending" };
  for (const table of within.querySelectorAll("table.sortable")) {
    const headings = [...table.querySelectorAll("th[data-sort]")];
    sortables.push({ table, rows: [...table.tBodies[0].rows], headings });
    for (const heading of headings) {
      const button = el("button", { type: "button" }, [...heading.childNodes]);
      heading.append(button);
      button.addEventListener("click", () => {
        const direction = next[heading.getAttribute("aria-sort") ?? "none"];
        onOrder(direction ? `${table.id}.${heading.cellIndex}.${direction}` : "");
      });
    }
  }
}

function applyOrder(order) {
  const [id, column, direction] = order.split(".");
  for (const { table, rows, headings } of sortables) {
    const chosen = table.id === id && headings.find((h) => String(h.cellIndex) === column);
    const wanted = chosen ? order : "";
    if ((table.dataset.order ?? "") === wanted) continue;
    table.dataset.order = wanted;
    table.classList.toggle("sorted", Boolean(chosen));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    const sign = direction === "descending" ? -1 : 1;
    if (chosen) chosen.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    table.tBodies[0].append(...(chosen ? sortedRows(rows, chosen.cellIndex, sign) : rows));
  }
}

// Rows sort within their group, and those with a fragile number in the column, or none, go last.
function sortedRows(rows, column, sign) {
  const groups = [...new Set(rows.map((row) => row.dataset.group))];
  const group = (row) => groups.indexOf(row.dataset.group);
  const numeric = rows.some((row) => row.cells[column]?.dataset.value);
  const value = (row) => row.cells[column]?.dataset.value;
  const fragile = (row) => row.cells[column]?.hasAttribute("data-fragile") ?? false;
  const text = (row) => row.cells[column]?.textContent.trim() ?? "";
  const compare = numeric
    ? (a, b) => !value(a) - !value(b) || fragile(a) - fragile(b) || sign * ((value(a) ?? 0) - (value(b) ?? 0))
    : (a, b) => sign * text(a).localeCompare(text(b), "en", { numeric: true });
  return [...rows].sort((a, b) => group(a) - group(b) || compare(a, b));
}
