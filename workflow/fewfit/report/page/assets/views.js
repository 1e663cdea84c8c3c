// Showing one view (a data set, or all of them) at a time, in step with the browser's history.

const views = [...document.querySelectorAll(".view")];
const viewMenu = document.getElementById("view-menu");
const notice = document.getElementById("notice");
const currentView = () => views.find((view) => !view.hidden);

// A chart is made once and only redrawn after that, so it keeps what the reader chose in it.
function drawChart(box) {
  if (box.drawnWidth === box.clientWidth) return;
  box.drawnWidth = box.clientWidth;
  if (box.redraw) box.redraw();
  else charts[box.dataset.chart](box, DATA.views[box.closest(".view").id]);
}

// One chart at a time, so that the page answers while it is drawn.
async function drawCharts(view) {
  for (const box of view.querySelectorAll(".chart")) {
    if (view.hidden) return;
    drawChart(box);
    await new Promise((resume) => setTimeout(resume));
  }
}

// The element that the address names, or else the view of which it names an unknown part.
function addressed() {
  const id = location.hash.slice(1);
  const target = id ? document.getElementById(id) : views[0];
  const nearest = views.find((view) => id.startsWith(`${view.id}/`)) ?? views[0];
  return { target, view: target ? (target.closest(".view") ?? currentView()) : nearest };
}

// The browser cannot restore a place in a view that is hidden, so each entry holds its own.
history.scrollRestoration = "manual";
function keepPlace() {
  const view = currentView();
  if (view.ariaBusy === "false") history.replaceState({ view: view.id, top: scrollY }, "");
}

let visits = 0;
async function followAddress() {
  const [visit, kept, { target, view }] = [++visits, history.state, addressed()];
  const chosen = views.find(({ id }) => id === kept?.view) ?? view;
  views.forEach((each) => (each.hidden = each !== chosen));
  document.querySelectorAll("nav").forEach((nav) => (nav.hidden = nav.dataset.view !== chosen.id));
  if (viewMenu) viewMenu.value = chosen.id;
  notice.hidden = Boolean(target);
  notice.textContent = target ? "" : `This report has no part called “${location.hash}”, so it shows “${chosen.querySelector("h1").textContent}”.`;

  chosen.ariaBusy = "true";
  const isAtTop = !kept && (!target || target === chosen);
  if (isAtTop) scrollTo(0, 0);
  await drawCharts(chosen);
  if (visit !== visits) return;
  if (kept) scrollTo(0, kept.top);
  else if (!isAtTop) target.scrollIntoView();
  chosen.ariaBusy = "false";
  keepPlace();
}

function onceSettled(type, act) {
  let timer;
  addEventListener(type, () => {
    clearTimeout(timer);
    timer = setTimeout(act, 120);
  });
}

onceSettled("resize", () => drawCharts(currentView()));
onceSettled("scroll", keepPlace);
addEventListener("click", ({ target }) => target.closest("a") && keepPlace());
// A click on a link to the address that is already shown fires this too, unlike "hashchange".
addEventListener("popstate", followAddress);
viewMenu?.addEventListener("change", () => {
  keepPlace();
  // Setting location.hash would take the focus from the menu.
  history.pushState(null, "", `#${viewMenu.value}`);
  followAddress();
});
followAddress();
