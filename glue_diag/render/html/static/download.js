// The selection as a CSV file.

// Text that starts like a formula gets a quote before it, as in scores.csv.
function csvCell(value) {
  if (typeof value === "number") return value;
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

// The rows of the cards, in their order. A column tells any partners from the rows selected.
function downloadRows({ groups, selected }) {
  const rows = groups.flat();
  const columns = [
    ["id", (row) => data.ids[row]],
    ...Object.keys(data.texts).map((role, i) => [role, (row) => textsOf(row)[i]]),
    ["tags", (row) => tagsOf[row].map((slice) => slice.name).join(";")],
    ["gold", goldOf],
  ];
  if (rows.length > selected.size) columns.push(["selected", (row) => (selected.has(row) ? "yes" : "no")]);
  for (const curve of data.curves) columns.push([`${curve.name} history`, (row) => historyOf(curve, row)?.name ?? ""]);
  for (const model of data.models) {
    const { name, answers, confidence, replies, values } = model;
    const ifAnswered = (read) => (row) => (answers[row] === UNANSWERED ? "" : read(row));
    columns.push([name, ifAnswered((row) => answerOf(model, row))]);
    if (confidence) columns.push([`${name} confidence`, (row) => (confidence[row] < 0 ? "" : confidence[row])]);
    if (labelled && replies) columns.push([`${name} reply`, ifAnswered((row) => replyOf(model, row))]);
    if (values) columns.push([`${name} score`, ifAnswered((row) => values[row])]);
  }
  const lines = [columns.map(([name]) => name), ...rows.map((row) => columns.map(([, read]) => read(row)))];
  // Excel needs the byte-order mark to read UTF-8.
  const text = `\ufeff${lines.map((cells) => cells.map(csvCell).join(",")).join("\r\n")}\r\n`;
  const url = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  el("a", { href: url, download: `${data.suite}-${data.sampled ? "sample" : "examples"}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
