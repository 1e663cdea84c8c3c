// Sorting the tables, saying where one is wider than the page, and a chart's values as a table.

function sortBy(heading) {
  const table = heading.closest("table");
  const numeric = heading.classList.contains("number");
  const now = heading.getAttribute("aria-sort");
  const descending = now ? now === "ascending" : heading.dataset.best === "high";
  table.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const collator = new Intl.Collator("en", { numeric: true });
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: numeric ? Number(cell.dataset.value) : cell.textContent };
  });
  keyed.sort((a, b) => {
    // An empty cell comes last in either direction.
    const empty = Number.isNaN(a.key) - Number.isNaN(b.key);
    const order = numeric ? a.key - b.key : collator.compare(a.key, b.key);
    return empty || (descending ? -order : order) || 0;
  });
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".sortable thead th");
  if (heading) sortBy(heading);
});

// A phone shows no scroll bar, so a frame says in words that it holds more.
const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const scroll = target.closest(".scroll");
    if (!scroll) continue;
    const ways = [
      scroll.scrollWidth > scroll.clientWidth + 1 && "sideways for more columns →",
      scroll.scrollHeight > scroll.clientHeight + 1 && "down for more rows ↓",
    ].filter(Boolean);
    scroll.parentElement.dataset.more = ways.length ? `Scroll the table ${ways.join(" and ")}` : "";
  }
});
function watchTables(parent) {
  parent.querySelectorAll(".scroll, .scroll table").forEach((each) => overflows.observe(each));
}
watchTables(document);

// A frame for a table that a script makes. It gives the function that puts one there.
function addFrame(parent) {
  const scroll = element("div", { className: "scroll", tabIndex: 0 });
  parent.append(element("div", { className: "frame" }, scroll));
  overflows.observe(scroll);
  return (table) => {
    if (scroll.firstElementChild) overflows.unobserve(scroll.firstElementChild);
    scroll.replaceChildren(table);
    overflows.observe(table);
  };
}

// What pointing at a chart tells, for the keyboard, the finger and the printer.
function addValues(box, caption) {
  const summary = element("summary", {}, caption);
  const details = element("details", { className: "values" }, summary);
  box.closest(".figure").after(details); // a figure stays on one sheet, and a table need not
  const put = addFrame(details);
  return (headings, rows) => {
    const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
    const body = rows.map(([name, ...cells]) =>
      element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((text) => element("td", {}, text))),
    );
    put(element("table", { ariaLabel: caption }, element("thead", {}, head), element("tbody", {}, ...body)));
  };
}
