// Building elements. Children are nodes or text and never markup, so users' text stays text.

document.documentElement.classList.add("js");

function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

const byId = (id) => document.getElementById(id);
// Halves round as in Python, so that a mean over seeds reads the same in the tables and figures.
const countText = new Intl.NumberFormat("en", { maximumFractionDigits: 1, roundingMode: "halfEven" }).format;
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
const anyOf = (names) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);
