// Showing one view (a data set, or all of them) at a time, in step with the browser's history.

const views = [...document.querySelectorAll(".view")];
const viewMenu = document.getElementById("view-menu");
const notice = document.getElementById("notice");
const currentView = () => views.find((view) => !view.hidden);

function enliven(view) {
  if (view.isLive) return;
  view.isLive = true;
  enlivenTables(view);
  view.querySelectorAll(".versus").forEach((box) => enlivenVersus(box, DATA.views[view.id]));
  const folds = [...view.querySelectorAll(".evidence")];
  const unfold = element("button", { className: "unfold" }, "Unfold it all");
  unfold.onclick = () => {
    const open = folds.some((each) => !each.open);
    view.querySelectorAll(".evidence, .evidence .fold").forEach((each) => (each.open = open));
    unfold.textContent = open ? "Fold it all" : "Unfold it all";
  };
  if (folds.length > 1) folds[0].before(unfold);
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
  // Until the new view is there, the old one must not be kept as this address's own.
  currentView().ariaBusy = "true";
  await unpackAsked();
  if (visit !== visits) return;
  const [kept, { target, view }] = [history.state, addressed()];
  const chosen = views.find(({ id }) => id === kept?.view) ?? view;
  views.forEach((each) => (each.hidden = each !== chosen));
  document.querySelectorAll("nav").forEach((nav) => (nav.hidden = nav.dataset.view !== chosen.id));
  if (viewMenu) viewMenu.value = chosen.id;
  const title = chosen.querySelector("h1").textContent;
  document.title = `fewfit: ${title}`;
  notice.hidden = Boolean(target);
  notice.textContent = target ? "" : `This report has no part called “${location.hash}”, so it shows “${title}”.`;

  enliven(chosen);
  if (target?.matches("details")) target.open = true;
  if (kept) scrollTo(0, kept.top);
  else if (!target || target === chosen) scrollTo(0, 0);
  else target.scrollIntoView();
  chosen.ariaBusy = "false";
  keepPlace();
}

let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepPlace, 120);
});
addEventListener("click", ({ target }) => target.closest("a") && keepPlace());
// A click on a link to the address that is already shown fires this too, unlike "hashchange".
addEventListener("popstate", followAddress);
function goTo(id) {
  if (location.hash === `#${id}`) return;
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
enlivenTables(document.getElementById("study"));
followAddress();
