// Sortable tables. The address has an order, "table.column.direction", for each that is sorted.

const sortables = [];
const isOrderOf = (table, order) => order.startsWith(`${table.id}.`);

// Each press moves on: the direction that `data-sort` names or else ascending, its reverse, as written.
function nextDirection(heading) {
  const first = heading.dataset.sort || "ascending";
  const now = heading.getAttribute("aria-sort");
  if (!now) return first;
  if (now !== first) return null;
  return first === "ascending" ? "descending" : "ascending";
}

// `onOrders` gets every table's order, to put in the address.
function offerSorting(within, onOrders) {
  for (const table of within.querySelectorAll("table.sortable")) {
    const headings = [...table.querySelectorAll("th[data-sort]")];
    sortables.push({ table, rows: [...table.tBodies[0].rows], headings });
    for (const heading of headings) {
      const button = el("button", { type: "button" }, [...heading.childNodes]);
      heading.append(button);
      button.addEventListener("click", () => {
        const others = currentParams().getAll("order").filter((order) => !isOrderOf(table, order));
        const direction = nextDirection(heading);
        onOrders(direction ? [...others, `${table.id}.${heading.cellIndex}.${direction}`] : others);
      });
    }
  }
}

function applyOrders(orders) {
  for (const { table, rows, headings } of sortables) {
    const order = orders.find((each) => isOrderOf(table, each)) ?? "";
    const [, column, direction] = order.split(".");
    const chosen = headings.find((h) => String(h.cellIndex) === column);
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
