// What the charts share. The scripts of this folder are joined into one.

const DATA = JSON.parse(document.getElementById("report-data").textContent);
const INK = "#1c2430";
const MUTED = "#5b6572";
const FAINT = "#e6e8ec";
const FONT = getComputedStyle(document.body).fontFamily;

// Each function here fills the element whose `data-chart` has its name.
const charts = {};

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Plotly reads tags and entities in any text. Its `%{...}` templates are never used.
function literal(text) {
  return String(text).replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
}

function hoverText(name, ...lines) {
  return [`<b>${literal(name)}</b>`, ...lines.filter(Boolean).map(literal)].join("<br>");
}

const count = (number) => number.toLocaleString("en-US");
const lookOf = (name) => DATA.looks[name];
const isNarrow = (box) => box.clientWidth < 560;

function show(value, scale) {
  return value === null ? "–" : value.toFixed(scale.digits) + scale.unit;
}

function signed(value, digits) {
  const text = Math.abs(value).toFixed(digits);
  return (Number(text) === 0 ? "" : value < 0 ? "−" : "+") + text;
}

const fromTo = (low, high, word) => (low === null ? "–" : `${word(low)} to\u00a0${word(high)}`);

function mark(name) {
  const made = element("i", { className: `mark ${lookOf(name).symbol}` });
  made.style.background = lookOf(name).colour;
  return made;
}

function marker(name, size) {
  const { colour, symbol } = lookOf(name);
  // Plotly draws these smaller than the others.
  const boost = /triangle|star/.test(symbol) ? 1.3 : 1;
  return { color: colour, symbol, size: size * boost, line: { color: "white", width: 0.7 } };
}

function keyOf(names) {
  const entries = names.map((name) => element("span", {}, mark(name), name));
  return element("div", { className: "chips" }, ...entries);
}

// A row of menus, each given as {label, options: [[value, text], ...], value}. `draw` gets their
// values: now, at each change, and at each `box.redraw()`. A menu of one option is not shown.
function withMenus(box, menus, draw) {
  const selects = menus.map(({ options, value }) => {
    const select = element("select", {}, ...options.map(([key, text]) => new Option(text, key)));
    if (value !== undefined) select.value = value;
    return select;
  });
  box.redraw = () => draw(...selects.map((select) => select.value));
  const labels = menus
    .map(({ label }, index) => element("label", {}, `${label} `, selects[index]))
    .filter((_, index) => menus[index].options.length > 1);
  box.prepend(element("div", { className: "controls", onchange: box.redraw }, ...labels));
  box.redraw();
}

const optionsOf = (names) => names.map((name) => [name, name]);
const sizeOptions = (sizes) => sizes.map((size) => [size, `${count(size)} labels`]);

function axis(title, more = {}) {
  return {
    title: { text: literal(title), standoff: 8 },
    gridcolor: FAINT,
    linecolor: MUTED,
    showline: true,
    showgrid: true,
    ticklabelstandoff: 4,
    zeroline: false,
    ...more,
  };
}

// A log axis of training sizes, with as many of them named as there is room for.
function sizeAxis(sizes, box) {
  const sorted = [...new Set(sizes)].sort((a, b) => a - b);
  const [first, last] = [Math.log10(sorted[0]), Math.log10(sorted.at(-1))];
  const room = ((last - first) * (10 + 7 * count(sorted.at(-1)).length)) / (box.clientWidth - 70);
  const ticks = [];
  for (const size of sorted.reverse()) {
    if (!ticks.length || Math.log10(ticks.at(-1) / size) >= room) ticks.push(size);
  }
  const margin = 0.03 * (last - first) || 0.3;
  return axis("Labelled rows", {
    type: "log",
    range: [first - margin, last + margin],
    tickvals: ticks,
    ticktext: ticks.map(count),
    tickangle: 0,
  });
}

function band(name, sizes, low, high, opacity = 0.13) {
  const known = sizes.map((_, index) => index).filter((index) => low[index] !== null);
  const back = known.slice().reverse();
  return {
    x: [...known, ...back].map((index) => sizes[index]),
    y: [...known.map((index) => high[index]), ...back.map((index) => low[index])],
    mode: "none",
    fill: "toself",
    fillcolor: lookOf(name).colour,
    opacity,
    hoverinfo: "skip",
  };
}

function line(name, x, y, texts, more = {}) {
  return {
    x,
    y,
    name: literal(name),
    showlegend: true,
    mode: "lines+markers",
    line: { color: lookOf(name).colour, width: 2.4 },
    marker: marker(name, 9),
    hovertext: texts,
    hoverinfo: "text",
    ...more,
  };
}

// A dotted upright line across the plot.
function rule(x) {
  const line = { color: MUTED, width: 1.5, dash: "dot" };
  return { type: "line", layer: "between", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line };
}
