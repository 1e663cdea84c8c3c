// Switching a chart's lines, its menus, and what pointing at it tells. The scripts of this folder
// are joined into one, and only add to what the page already shows.

const DATA = JSON.parse(document.getElementById("report-data").textContent);
const MOST_BANDS = 6;
const MOST_TOLD = 8;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The same lines stay chosen in every chart of a menu.
function switchLines(button) {
  const wanted = button.dataset.all ?? String(button.getAttribute("aria-pressed") !== "true");
  const scope = button.closest(".menu") ?? button.closest(".fewfit-chart");
  const isMeant = (name) => name && (button.dataset.all || name === button.value);
  for (const each of scope.querySelectorAll("[aria-pressed]")) {
    if (isMeant(each.value)) each.setAttribute("aria-pressed", wanted);
  }
  for (const each of scope.querySelectorAll("[data-name]")) {
    if (isMeant(each.dataset.name)) each.classList.toggle("off", wanted === "false");
  }
  for (const plot of scope.querySelectorAll(".plot")) {
    plot.classList.toggle("crowded", plot.querySelectorAll(".series:not(.off)").length > MOST_BANDS);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".switches button")) switchLines(target.closest("button"));
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".menu > .control select")) return;
  const options = target.closest(".menu").querySelectorAll(":scope > .option");
  options.forEach((option, place) => (option.hidden = place !== target.selectedIndex));
});

// Anywhere in a chart: the nearest dot, or the nearest lines where they come closest across.
function pointAt({ target, clientX, clientY }) {
  document.querySelectorAll(".tip, .ring").forEach((each) => each.remove());
  const frame = target.closest?.(".fewfit-chart .frame");
  if (!frame) return;
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const [left, top] = [parseFloat(style.paddingLeft), parseFloat(style.paddingTop)];
  const width = box.width - left - parseFloat(style.paddingRight);
  const height = box.height - top - parseFloat(style.paddingBottom);
  const points = [...frame.querySelectorAll("[data-points]:not(.off)")].flatMap((series) =>
    JSON.parse(series.dataset.points).map(([x, y, note]) => {
      const across = Math.abs(box.left + left + (width * x) / 100 - clientX);
      const down = Math.abs(box.top + top + (height * y) / 100 - clientY);
      const isDot = series.classList.contains("dots");
      return { series, x, y, note, down, far: isDot ? Math.hypot(across, down) : across };
    }),
  );
  if (!points.length) return;
  const [nearest] = points.sort((a, b) => a.far - b.far || a.down - b.down);
  const told = points.filter(({ far }) => far === nearest.far).slice(0, MOST_TOLD);
  const tip = element("div", { className: "tip" });
  for (const { series, x, y, note } of told.sort((a, b) => a.y - b.y)) {
    tip.append(element("div", {}, element("b", {}, series.dataset.name), " ", note));
    const ring = document.createElementNS(series.namespaceURI, "circle");
    const attributes = { class: "ring", cx: `${x}%`, cy: `${Math.max(y, 0)}%`, r: 4 };
    Object.entries(attributes).forEach(([name, value]) => ring.setAttribute(name, value));
    series.append(ring);
  }
  tip.style[nearest.x > 50 ? "left" : "right"] = nearest.x > 50 ? `${left}px` : "0";
  tip.style.top = nearest.y < 50 ? `${frame.offsetTop + 0.55 * height}px` : "0";
  frame.after(tip);
}

document.addEventListener("pointermove", pointAt);
document.addEventListener("pointerdown", pointAt);
