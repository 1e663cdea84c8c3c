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
// values, now and at each change. A menu with nothing to choose is not shown.
function withMenus(box, menus, draw) {
  const selects = menus.map(({ options, value }) => {
    const select = element("select", {}, ...options.map(([key, text]) => new Option(text, key)));
    if (value !== undefined) select.value = value;
    return select;
  });
  const redraw = () => draw(...selects.map((select) => select.value));
  const labels = menus
    .map(({ label }, index) => element("label", {}, `${label} `, selects[index]))
    .filter((_, index) => menus[index].options.length > 1);
  box.prepend(element("div", { className: "controls", onchange: redraw }, ...labels));
  redraw();
  return redraw;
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
    mode: "lines+markers",
    line: { color: lookOf(name).colour, width: 2.4 },
    marker: marker(name, 9),
    hovertext: texts,
    hoverinfo: "text",
    ...more,
  };
}

// A dotted line across the plot, level (`y`) or upright (`x`).
function rule(direction, value, text = "") {
  const other = direction === "y" ? "x" : "y";
  const place = direction === "y" ? { textposition: "start", xanchor: "left" } : { textposition: "end" };
  return {
    type: "line",
    layer: "between",
    [`${direction}0`]: value,
    [`${direction}1`]: value,
    [`${other}ref`]: "paper",
    [`${other}0`]: 0,
    [`${other}1`]: 1,
    line: { color: MUTED, width: 1.5, dash: "dot" },
    label: { text, textangle: 0, yanchor: "bottom", font: { size: 11, color: MUTED }, ...place },
  };
}

const MARGIN = { l: 60, r: 12, t: 26, b: 46 };

function plot(canvas, traces, layout) {
  const defaults = {
    width: canvas.clientWidth,
    height: isNarrow(canvas) ? 360 : 450,
    margin: MARGIN,
    font: { family: FONT, size: 12, color: INK },
    showlegend: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: "white", bordercolor: MUTED, font: { color: INK }, align: "left" },
    // On a phone, a finger on a chart must still scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  const modeBarButtons = [["toImage", "resetScale2d"]];
  const config = { displaylogo: false, modeBarButtons, showTips: false, typesetMath: false };
  return Plotly.react(canvas, traces, { ...defaults, ...layout }, config);
}

const addCanvas = (box) => box.appendChild(element("div", { className: "canvas" }));
