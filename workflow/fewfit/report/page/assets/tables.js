// Sorting the tables, and saying where one is wider than the page.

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
  if (heading?.querySelector("button")) sortBy(heading);
});

// A phone shows no scroll bar, so a table says in words that it holds more.
const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const ways = [
      target.scrollWidth > target.clientWidth + 1 && "sideways for more columns",
      target.matches(".tall") && "down for more rows",
    ].filter(Boolean);
    // In the next frame, since the words change the size that is being watched.
    requestAnimationFrame(() => {
      if (ways.length) target.dataset.more = `Scroll the table ${ways.join(" and ")}`;
      else delete target.dataset.more;
    });
  }
});

function enlivenTables(parent) {
  parent.querySelectorAll(".scroll").forEach((each) => overflows.observe(each));
  for (const heading of parent.querySelectorAll(".sortable:has(tbody tr + tr) thead th")) {
    if (!heading.querySelector("button")) heading.append(element("button", {}, ...heading.childNodes));
  }
}
