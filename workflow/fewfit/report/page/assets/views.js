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

// In a large study, a data set's text and numbers stay compressed until they are asked for.
async function unpack(view) {
  if (document.readyState === "loading") await new Promise((go) => addEventListener("DOMContentLoaded", go));
  const packed = document.getElementById(`packed/${view.id}`).textContent;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const { html, data } = await new Response(stream).json();
  view.innerHTML = html;
  DATA.views[view.id] = data;
  watchTables(view);
}

async function unpackAsked() {
  const asked = [location.hash.slice(1), history.state?.view];
  for (const view of views.filter(({ id }) => asked.some((name) => `${name}/`.startsWith(`${id}/`)))) {
    if (!view.hasChildNodes()) await (view.unpacking ??= unpack(view));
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
  const visit = ++visits;
  await unpackAsked();
  if (visit !== visits) return;
  const [kept, { target, view }] = [history.state, addressed()];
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
function goTo(id) {
  keepPlace();
  // Setting location.hash would take the focus from the menu.
  history.pushState(null, "", `#${id}`);
  followAddress();
}
viewMenu?.addEventListener("change", () => goTo(viewMenu.value));

// The data set of that very name, or else the first whose name or title holds the text.
document.getElementById("view-search")?.addEventListener("change", ({ target: search }) => {
  const [typed, names] = [search.value.trim().toLowerCase(), [...search.list.options]];
  const found =
    names.find(({ value }) => value.toLowerCase() === typed) ??
    names.find(({ value, text }) => `${value} ${text}`.toLowerCase().includes(typed));
  search.setCustomValidity(found ? "" : "No data set has that name.");
  if (!found) search.reportValidity();
  else if (typed) goTo(viewMenu.options[names.indexOf(found) + 1].value);
});
followAddress();
