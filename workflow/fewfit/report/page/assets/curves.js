// The charts that have the training size on their horizontal axis.

function scoreLines(curve, index, scale) {
  const [low, high] = [curve.low?.[index] ?? null, curve.high?.[index] ?? null];
  return [
    `${count(curve.size[index])} labels: ${scale.label} ${show(curve.mean[index], scale)}`,
    low !== null && `between ${show(low, scale)} and ${show(high, scale)}`,
  ];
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

  // Pointing at a name picks its curve out of the crowd.
  function pointAt(name) {
    if (name === pointed) return;
    pointed = name;
    redraw();
  }

  function choose(names) {
    shown.clear();
    names.forEach((name) => shown.add(name));
    redraw();
  }

  function draw(metric) {
    const [curves, scale] = [view.curves[metric], DATA.scales[metric]];
    const names = view.order.filter((name) => shown.has(name) && curves[name]).reverse();
    // Among a few curves, each can have its band.
    const hasBand = (name) => names.length <= 6 || view.leaders.includes(name);
    const isStrong = (name) => (shown.has(pointed) ? name === pointed : hasBand(name));
    const trace = (name) => {
      const curve = curves[name];
      const texts = curve.size.map((_, at) => hoverText(name, ...scoreLines(curve, at, scale)));
      const thin = { color: lookOf(name).colour, width: 1 };
      const faint = { line: thin, marker: marker(name, 6), opacity: 0.45 };
      const strong = { line: { color: lookOf(name).colour, width: 2.4, dash: lookOf(name).dash } };
      return line(name, curve.size, curve.mean, texts, isStrong(name) ? strong : faint);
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
    plot(canvas, [...bands, ...lines.map(trace)], {
      xaxis: sizeAxis(Object.values(curves).flatMap((curve) => curve.size), box),
      yaxis: axis(scale.axis, { range: isCut ? [0, ceiling] : range }),
      uirevision: metric, // a zoom outlasts switching curves on and off
    });
  }

  const options = Object.keys(view.curves).map((metric) => [metric, DATA.scales[metric].title]);
  const redraw = withMenus(box, [{ label: "Metric", options }], draw);
};

charts.forecast = (box, view) => {
  const canvas = addCanvas(box);
  const scale = DATA.scales[DATA.metric];
  const options = optionsOf(view.forecast.map(({ name }) => name));
  withMenus(box, [{ label: "Classifier", options }], (name) => {
    const { measured, extrapolated } = view.forecast.find((each) => each.name === name);
    const texts = (curve, kind) =>
      curve.size.map((_, at) => hoverText(name, ...scoreLines(curve, at, scale), kind));
    // The extension starts from the last measured point.
    const joined = (key) => [measured[key].at(-1), ...extrapolated[key]];
    const { colour } = lookOf(name);
    const hollow = { ...marker(name, 8), color: "white", line: { color: colour, width: 1.6 } };
    const traces = [
      band(name, measured.size, measured.low, measured.high, 0.18),
      band(name, joined("size"), joined("low"), joined("high"), 0.07),
      line(name, joined("size"), joined("mean"), [], {
        mode: "lines",
        line: { color: colour, width: 2, dash: "dash" },
        hoverinfo: "skip",
      }),
      line(name, measured.size, measured.mean, texts(measured, "measured")),
      line(name, extrapolated.size, extrapolated.mean, texts(extrapolated, "extrapolated"), {
        mode: "markers",
        marker: hollow,
      }),
    ];
    const shapes = [rule("x", view.rows, "rows in hand")];
    if (DATA.target !== null) shapes.push(rule("y", DATA.target, "target"));
    plot(canvas, traces, {
      height: 360,
      xaxis: sizeAxis([...measured.size, ...extrapolated.size], box),
      yaxis: axis(scale.axis),
      shapes,
    });
  });
};

charts.overfitting = (box, view) => {
  const canvas = addCanvas(box);
  const scale = DATA.scales[DATA.metric];
  const traces = view.overfitting.flatMap(({ name, size, train, test }) => {
    const texts = size.map((each, at) =>
      hoverText(
        name,
        `${count(each)} labels`,
        `on its training rows: ${show(train[at], scale)}`,
        `on test rows: ${show(test[at], scale)}`,
      ),
    );
    const { colour } = lookOf(name);
    const hollow = { ...marker(name, 8), color: "white", line: { color: colour, width: 1.6 } };
    const dashed = { line: { color: colour, width: 1.5, dash: "dash" }, marker: hollow };
    return [line(name, size, train, texts, dashed), line(name, size, test, texts)];
  });
  box.append(keyOf(view.overfitting.map(({ name }) => name)));
  const sizes = view.overfitting.flatMap(({ size }) => size);
  plot(canvas, traces, { height: 360, xaxis: sizeAxis(sizes, box), yaxis: axis(scale.axis) });
};
