// A stream along time, which shows drift.

charts.timeline = (box, view) => {
  const { first, last, scores, baseline, leading } = view.timeline;
  const canvas = addCanvas(box);
  const shown = new Set(leading);
  const chips = view.order.map((name) => {
    const onclick = () => (shown.delete(name) || shown.add(name), box.redraw());
    return element("button", { value: name, title: DATA.descriptions[name], onclick }, mark(name), name);
  });
  box.append(element("div", { className: "chips" }, ...chips));
  const showValues = addValues(box, "The periods as a table");
  const periods = first.map((row, at) => `${count(row)} to ${count(last[at])}`);
  const options = Object.keys(scores).map((metric) => [metric, DATA.scales[metric].title]);

  withMenus(box, [{ label: "Metric", options }], (metric) => {
    const scale = DATA.scales[metric];
    const texts = (name, values) => values.map((value, at) => hoverText(name, `rows ${periods[at]}: ${show(value, scale)}`));
    const series = view.order.filter((name) => shown.has(name)).map((name) => [name, scores[metric][name]]);
    const traces = series.map(([name, values]) =>
      line(name, last, values, texts(name, values), { line: { color: lookOf(name).colour, width: 1.8 }, marker: marker(name, 6) }),
    );
    traces.reverse();
    if (metric === "accuracy") {
      const [name, values] = [baseline.name, baseline.accuracy];
      const dotted = { mode: "lines", line: { color: MUTED, width: 2, dash: "dot" } };
      traces.push({ x: last, y: values, name, showlegend: true, hovertext: texts(name, values), hoverinfo: "text", ...dotted });
      series.push([name, values]);
    }
    chips.forEach((chip) => chip.setAttribute("aria-pressed", shown.has(chip.value)));
    plot(canvas, traces, { xaxis: axis("Row of the stream", { tickformat: ",d", rangemode: "tozero" }), yaxis: axis(scale.axis) });
    showValues(["Rows", ...series.map(([name]) => name)], periods.map((rows, at) => [rows, ...series.map(([, values]) => show(values[at], scale))]));
  });
};
