// The leaderboard: sorting, kept in the address, and showing which entries a rank ties with.

const ordersIn = (address) => paramsOf(new URL(address).hash).getAll("order");

offerSorting(document, (orders) => {
  amendAddress({ order: orders, at: "" });
  applyOrders(orders);
});
applyOrders(ordersIn(location.href));
if (location.hash.includes("=")) returnToPlace();

// A link to a section replaces the whole fragment, and should not undo the reader's sorting.
addEventListener("hashchange", ({ oldURL }) => {
  const isSection = Boolean(byId(location.hash.slice(1)));
  if (!isSection) returnToPlace();
  else if (ordersIn(oldURL).length) amendAddress({ order: ordersIn(oldURL) });
  applyOrders(ordersIn(location.href));
});

function offerTies(section) {
  const rows = [...section.querySelectorAll('tr[data-group="ranked"]')];
  const nameOf = (row) => row.querySelector("bdi").textContent;
  let chosen = null;

  function choose(row) {
    chosen = row === chosen ? null : row;
    const ties = rows.filter((other) => chosen?.dataset.ties.split(" ").includes(other.dataset.entry));
    for (const other of rows) {
      other.classList.toggle("chosen", other === chosen);
      other.classList.toggle("tied", ties.includes(other));
      other.querySelector("button").setAttribute("aria-pressed", other === chosen);
    }
    const names = ties.length > 5 ? [`the ${ties.length} shaded entries`] : ties.map(nameOf);
    const verdict = ties.length
      ? `cannot be told apart from ${new Intl.ListFormat("en-GB").format(names)}`
      : "can be told apart from every other ranked entry";
    section.querySelector(".ties").textContent = chosen ? `${nameOf(chosen)} ${verdict}.` : "";
  }

  for (const row of rows.length > 1 ? rows : []) {
    const attributes = { type: "button", "aria-pressed": "false", title: "Show its ties" };
    const button = el("button", attributes, [...row.cells[0].childNodes]);
    button.addEventListener("click", () => choose(row));
    row.cells[0].append(button);
  }
}

function watchFit(section) {
  const [scroller, table] = [section.querySelector(".scroller"), section.querySelector("table")];
  const measure = () => section.classList.toggle("fits", table.offsetWidth <= scroller.clientWidth);
  new ResizeObserver(measure).observe(scroller);
}

for (const section of document.querySelectorAll(".standings")) {
  offerTies(section);
  watchFit(section);
}
