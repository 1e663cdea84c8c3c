// Drawing with Plotly: a zoom that outlasts a redraw, and a picture that has its legend.

const MARGIN = { l: 60, r: 12, t: 26, b: 46 };
const AXES = ["xaxis", "yaxis"];

const addCanvas = (box) => box.appendChild(element("div", { className: "canvas" }));
const heightOf = (canvas) => (isNarrow(canvas) ? 360 : 450);

// The ranges that the reader has zoomed to, by axis. They last until the chart's subject changes.
function zoomOf(canvas) {
  const box = canvas.closest(".chart");
  const subject = [...box.querySelectorAll("select")].map((select) => select.value).join("\n");
  if (canvas.subject !== subject) Object.assign(canvas, { subject, zoom: {} });
  return canvas.zoom;
}

function setZoom(canvas, zoom) {
  canvas.zoom = zoom;
  // Not from within Plotly's own handler, which still needs the old drawing.
  setTimeout(canvas.closest(".chart").redraw);
}

function followZoom(canvas) {
  canvas.on("plotly_doubleclick", () => setZoom(canvas, {}));
  canvas.on("plotly_relayout", (changes) => {
    const moved = AXES.filter((name) => Object.keys(changes).some((key) => key.startsWith(`${name}.range`)));
    const ranges = moved.map((name) => [name, [...canvas.layout[name].range]]);
    if (moved.length) setZoom(canvas, { ...canvas.zoom, ...Object.fromEntries(ranges) });
  });
}

// On the page the legend is a row of buttons, which a picture would leave behind.
function download(canvas) {
  const entries = canvas.data.filter((trace) => trace.showlegend).length;
  const size = { width: 1100, height: Math.max(canvas.layout.height, 100 + 20 * entries) };
  const layout = { ...canvas.layout, ...size, showlegend: entries > 0, legend: { traceorder: "reversed" } };
  const filename = canvas.closest(".chart").dataset.chart;
  Plotly.downloadImage({ data: canvas.data, layout }, { format: "png", filename, scale: 2, ...size });
}

function plot(canvas, traces, layout) {
  const whole = {
    width: canvas.clientWidth,
    height: heightOf(canvas),
    margin: MARGIN,
    font: { family: FONT, size: 12, color: INK },
    showlegend: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: "white", bordercolor: MUTED, font: { color: INK }, align: "left" },
    // On a phone, a finger on a chart must still scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    ...layout,
  };
  for (const [name, range] of Object.entries(zoomOf(canvas))) {
    whole[name] = { ...whole[name], range: [...range] };
  }
  const buttons = [
    { name: "download", title: "Download as a picture", icon: Plotly.Icons.camera, click: download },
    { name: "reset", title: "Undo the zoom", icon: Plotly.Icons.home, click: () => setZoom(canvas, {}) },
  ];
  canvas.config ??= {
    displaylogo: false,
    modeBarButtons: [buttons],
    doubleClick: false,
    showTips: false,
    typesetMath: false,
  };
  const isNew = !canvas.data;
  Plotly.react(canvas, traces.map((trace) => ({ showlegend: false, ...trace })), whole, canvas.config);
  if (isNew) followZoom(canvas);
}
