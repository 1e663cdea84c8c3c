// Before printing, the page takes the paper's width, and everything in it is unfolded and fitted.

let unfolded = [];

function fitTables() {
  for (const table of document.querySelectorAll(".scroll table")) {
    table.style.zoom = Math.min(1, table.parentElement.clientWidth / (table.offsetWidth + 2));
  }
}

addEventListener("beforeprint", () => {
  if (document.body.classList.contains("paper")) return;
  document.body.classList.add("paper");
  unfolded = [...document.querySelectorAll("details:not([open])")];
  unfolded.forEach((details) => (details.open = true));
  currentView().querySelectorAll(".chart").forEach(drawChart);
  fitTables();
});

addEventListener("afterprint", () => {
  document.body.classList.remove("paper");
  unfolded.forEach((details) => (details.open = false));
  document.querySelectorAll(".scroll table").forEach((table) => (table.style.zoom = ""));
  drawCharts(currentView());
});
