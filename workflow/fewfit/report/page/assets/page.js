// Sorting the tables, and showing one view (a data set, or all of them) at a time.

function sortBy(heading) {
  const table = heading.closest("table");
  const numeric = heading.classList.contains("number");
  const now = heading.getAttribute("aria-sort");
  const descending = now ? now === "ascending" : numeric;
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

const views = [...document.querySelectorAll(".view")];
const viewMenu = document.getElementById("view-menu");

// One chart at a time, so that the page answers while it is drawn.
async function drawCharts(view) {
  view.setAttribute("aria-busy", true);
  for (const box of view.querySelectorAll(".chart")) {
    if (view.hidden) return;
    if (box.drawnWidth === box.clientWidth) continue;
    box.drawnWidth = box.clientWidth;
    const choices = [...box.querySelectorAll("select")].map((select) => select.value);
    box.querySelectorAll(".canvas").forEach((canvas) => Plotly.purge(canvas));
    box.replaceChildren();
    charts[box.dataset.chart](box, DATA.views[view.id]);
    box.querySelectorAll("select").forEach((select, index) => {
      if (index >= choices.length || select.value === choices[index]) return;
      select.value = choices[index];
      select.dispatchEvent(new Event("change", { bubbles: true }));
    });
    await new Promise((resume) => setTimeout(resume));
  }
  view.setAttribute("aria-busy", false);
}

async function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  const current = views.find((view) => !view.hidden);
  const chosen = target ? (target.closest(".view") ?? current) : views[0];
  views.forEach((view) => (view.hidden = view !== chosen));
  document.querySelectorAll("nav").forEach((nav) => (nav.hidden = nav.dataset.view !== chosen.id));
  if (viewMenu) viewMenu.value = chosen.id;
  if (target === chosen) scrollTo(0, 0);
  await drawCharts(chosen);
  if (target !== chosen) target?.scrollIntoView();
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => drawCharts(views.find((view) => !view.hidden)), 150);
});
addEventListener("hashchange", followAddress);
viewMenu?.addEventListener("change", () => (location.hash = viewMenu.value));
followAddress();
