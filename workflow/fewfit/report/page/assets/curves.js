// The charts that have a number of labels on their horizontal axis.

function scoreLines(curve, index, scale) {
  const [low, high] = [curve.low?.[index] ?? null, curve.high?.[index] ?? null];
  return [
    `${count(curve.size[index])} labels: ${scale.label} ${show(curve.mean[index], scale)}`,
    low !== null && `between ${show(low, scale)} and ${show(high, scale)}`,
  ];
}

// Of two markers under the pointer, Plotly answers for the smaller, which is the faint one. So the
// curves do not answer; this unseen trace does. `points` has the topmost first, with places in pixels.
function pointerTargets(points) {
  const kept = [];
  for (const point of points) {
    const reach = point.strong ? 3.5 : 12;
    const covers = (other) => other.strong && Math.hypot(other.left - point.left, other.up - point.up) < reach;
    const cover = kept.find(covers);
    if (!cover) kept.push({ ...point });
    else if (point.strong) cover.text += `<br>${literal(`also here: ${point.brief}`)}`;
  }
  const [x, y, hovertext] = ["x", "y", "text"].map((key) => kept.map((point) => point[key]));
  return { x, y, hovertext, hoverinfo: "text", mode: "lines", line: { width: 0 } };
}

charts.curves = (box, view) => {
  const canvas = addCanvas(box);
  const shown = new Set(view.order);
  let pointed = null;
  const chips = view.order.map((name) => {
    const className = view.leaders.includes(name) ? "leader" : "";
    const onclick = () => choose(view.order.filter((each) => shown.has(each) !== (each === name)));
    const onpointerenter = ({ pointerType }) => pointerType === "mouse" && pointAt(name);
    const properties = { className, value: name, title: DATA.descriptions[name] };
    const handlers = { onclick, onpointerenter, onpointerleave: () => pointAt(null) };
    return element("button", { ...properties, ...handlers }, mark(name), name);
  });
  const presets = Object.entries({ All: view.order, Leaders: view.leaders, None: [] }).map(
    ([text, names]) => element("button", { className: "preset", onclick: () => choose(names) }, text),
  );
  box.append(element("div", { className: "chips" }, ...presets, ...chips));
  const showValues = addValues(box, "The chosen curves as a table");

  // Pointing at a name picks its curve out of the crowd.
  function pointAt(name) {
    if (name === pointed) return;
    pointed = name;
    box.redraw();
  }

  function choose(names) {
    shown.clear();
    names.forEach((name) => shown.add(name));
    box.redraw();
  }

  function draw(metric) {
    const [curves, scale] = [view.curves[metric], DATA.scales[metric]];
    const names = view.order.filter((name) => shown.has(name) && curves[name]).reverse();
    // Among a few curves, each can have its band.
    const hasBand = (name) => names.length <= 6 || view.leaders.includes(name);
    const isStrong = (name) => (shown.has(pointed) ? name === pointed : hasBand(name));
    const trace = (name) => {
      const curve = curves[name];
      const thin = { color: lookOf(name).colour, width: 1 };
      const faint = { line: thin, marker: marker(name, 6), opacity: 0.45 };
      const strong = { line: { color: lookOf(name).colour, width: 2.4, dash: lookOf(name).dash } };
      return line(name, curve.size, curve.mean, [], { hoverinfo: "skip", ...(isStrong(name) ? strong : faint) });
    };
    const bands = names
      .filter((name) => isStrong(name) && curves[name].low)
      .map((name) => band(name, curves[name].size, curves[name].low, curves[name].high, 0.1));
    const lines = [...names.filter((name) => !isStrong(name)), ...names.filter(isStrong)];
    // The same range whichever curve is pointed at, so that the chart holds still.
    const scores = (names.length ? names : view.order).flatMap((name) => {
      const { mean, low, high } = curves[name];
      return low && hasBand(name) ? [...low, ...high, ...mean] : mean;
    });
    const range = span(scores.filter((score) => score !== null), {}, 0.03).range;
    const banded = names.filter(hasBand).flatMap((name) => curves[name].high ?? curves[name].mean);
    const ceiling = 1.3 * Math.max(...banded);
    const isCut = scale.unbounded && ceiling > 0 && ceiling < range[1];
    chips.forEach((chip) => chip.setAttribute("aria-pressed", shown.has(chip.value)));
    const sizes = curves[view.order[0]].size;
    const layout = { xaxis: sizeAxis(sizes, box), yaxis: axis(scale.axis, { range: isCut ? [0, ceiling] : range }) };

    const [across, up] = AXES.map((name) => zoomOf(canvas)[name] ?? layout[name].range);
    const [width, height] = [canvas.clientWidth - MARGIN.l - MARGIN.r, heightOf(canvas) - MARGIN.t - MARGIN.b];
    const points = [...lines].reverse().flatMap((name) =>
      curves[name].mean.map((y, at) => ({
        x: sizes[at],
        y,
        left: (width * Math.log10(sizes[at])) / (across[1] - across[0]),
        up: (height * y) / (up[1] - up[0]),
        strong: isStrong(name),
        text: hoverText(name, ...scoreLines(curves[name], at, scale)),
        brief: `${name} ${show(y, scale)}`,
      })),
    );
    plot(canvas, [...bands, ...lines.map(trace), pointerTargets(points)], layout);

    const plain = (value) => value.toFixed(scale.digits);
    const cells = ({ mean, low, high }) =>
      mean.map((each, at) => show(each, scale) + (low ? `\n${fromTo(low[at], high[at], plain)}` : ""));
    showValues(["Labels", ...sizes.map(count)], [...names].reverse().map((name) => [name, ...cells(curves[name])]));
  }

  const options = Object.keys(view.curves).map((metric) => [metric, DATA.scales[metric].title]);
  withMenus(box, [{ label: "Metric", options }], draw);
};

charts.forecast = (box, view) => {
  const canvas = addCanvas(box);
  const showValues = addValues(box, "The forecast as a table");
  const scale = DATA.scales[DATA.metric];
  const gain = (value) => signed(value, scale.digits);
  const options = optionsOf(view.forecast.map(({ name }) => name));
  withMenus(box, [{ label: "Classifier", options }], (name) => {
    const { more, gain: gains, gain_low: low, gain_high: high } = view.forecast.find((each) => each.name === name);
    const rows = more.map((each, at) => [count(each), gain(gains[at]) + scale.points, fromTo(low[at], high[at], gain)]);
    const texts = rows.map(([labels, expected, ends]) => hoverText(name, `${labels} more labels: ${expected}`, `from ${ends}`));
    const dashed = { line: { color: lookOf(name).colour, width: 2, dash: "dash" } };
    const traces = [
      band(name, [0, ...more], [0, ...low], [0, ...high], 0.1),
      line(name, [0, ...more], [0, ...gains], [hoverText(name, "the rows in hand"), ...texts], dashed),
    ];
    plot(canvas, traces, {
      height: 320,
      xaxis: axis("More labels than you have", { tickformat: ",d" }),
      yaxis: axis(`Gain in ${scale.label}${scale.points && " (points)"}`, { zeroline: true, zerolinecolor: MUTED }),
    });
    showValues(["More labels", "Gain", "90% interval"], rows);
  });
};

charts.overfitting = (box, view) => {
  const canvas = addCanvas(box);
  const scale = DATA.scales[DATA.metric];
  const rowsOf = ({ name, size, train, test }) =>
    size.map((each, at) => [name, count(each), show(train[at], scale), show(test[at], scale)]);
  const tracesOf = (curve) => {
    const { name, size, train, test } = curve;
    const texts = rowsOf(curve).map(([, labels, seen, unseen]) =>
      hoverText(name, `${labels} labels`, `on its training rows: ${seen}`, `on test rows: ${unseen}`),
    );
    const { colour } = lookOf(name);
    const hollow = { ...marker(name, 8), color: "white", line: { color: colour, width: 1.6 } };
    const dashed = { line: { color: colour, width: 1.5, dash: "dash" }, marker: hollow };
    return [line(name, size, train, texts, { ...dashed, name: `${literal(name)}, on its training rows` }), line(name, size, test, texts)];
  };
  box.append(keyOf(view.overfitting.map(({ name }) => name)));
  const sizes = [...new Set(view.overfitting.flatMap(({ size }) => size))].sort((a, b) => a - b);
  const both = (curve, size) => rowsOf(curve)[curve.size.indexOf(size)]?.slice(2).join(" / ") ?? "–";
  addValues(box, "Training / test scores as a table")(
    ["Labels", ...view.overfitting.map(({ name }) => name)],
    sizes.map((size) => [count(size), ...view.overfitting.map((curve) => both(curve, size))]),
  );
  withMenus(box, [], () => {
    plot(canvas, view.overfitting.flatMap(tracesOf), { height: 360, xaxis: sizeAxis(sizes, box), yaxis: axis(scale.axis) });
  });
};
