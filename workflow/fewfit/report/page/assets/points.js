// The charts with one point for each classifier.

// The range of an axis, and where on it (from 0 to 1) a value lies.
function span(values, { log }, padding = 0.09) {
  const along = (value) => (log ? Math.log10(value) : value);
  const [least, most] = [Math.min(...values), Math.max(...values)].map(along);
  const margin = padding * (most - least) || 0.5;
  const range = [least - margin, most + margin];
  return { range, along, share: (value) => (along(value) - range[0]) / (range[1] - range[0]) };
}

// Names beside their points, in the order given. One with no free place is left to the hover.
function pointLabels(points, leaders, across, up, width, height) {
  const ruler = element("canvas").getContext("2d");
  const centres = points.map(({ x, y }) => [across.share(x) * width, up.share(y) * height]);
  const taken = centres.map(([x, y]) => [x - 5, y - 5, x + 5, y + 5]);
  const isFree = ([left, bottom, right, top]) =>
    left > 0 && bottom > 0 && right < width && top < height &&
    taken.every((box) => right <= box[0] || left >= box[2] || top <= box[1] || bottom >= box[3]);
  const isRoomy = width > 500;
  const sides = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
  return points.flatMap(({ name, x, y }, index) => {
    const weight = leaders.includes(name) ? "bold" : "normal";
    ruler.font = `${weight} 11px ${FONT}`;
    const [halfWidth, halfHeight] = [ruler.measureText(name).width / 2 + 2, 7.5];
    for (const gap of isRoomy ? [8, 16, 28] : [8, 14]) {
      for (const [right, above] of sides) {
        const [dx, dy] = [right * (halfWidth + gap), above * (halfHeight + gap)];
        const [atX, atY] = [centres[index][0] + dx, centres[index][1] + dy];
        const box = [atX - halfWidth, atY - halfHeight, atX + halfWidth, atY + halfHeight];
        if (!isFree(box)) continue;
        taken.push(box);
        const pointer = { ax: dx, ay: -dy, arrowhead: 0, arrowwidth: 0.7, arrowcolor: lookOf(name).colour, standoff: 5 };
        const place = gap > 8 ? pointer : { showarrow: false, xshift: dx, yshift: dy };
        const text = literal(name);
        return { x: across.along(x), y: up.along(y), text, font: { size: 11, weight }, borderpad: 0, ...place };
      }
    }
    return [];
  });
}

// One trace for all of {name, x, y, size, lines}, which draws faster than one for each.
function dots(points) {
  const each = (get) => points.map(get);
  return {
    x: each(({ x }) => x),
    y: each(({ y }) => y),
    mode: "markers",
    marker: {
      color: each(({ name }) => lookOf(name).colour),
      symbol: each(({ name }) => lookOf(name).symbol),
      size: each(({ name, size }) => marker(name, size).size),
      opacity: 1,
      line: { color: "white", width: 0.7 },
    },
    hovertext: each(({ name, lines }) => hoverText(name, ...lines)),
    hoverinfo: "text",
  };
}

charts.scatter = (box, view) => {
  const canvas = addCanvas(box);
  const { x, y, points } = view.scatters[box.dataset.which];
  const across = span(points.map((point) => point.x), x);
  const up = span(points.map((point) => point.y), y);
  const height = points.length > 8 ? 480 : 320;
  const sized = points.map((point) => ({ ...point, size: view.leaders.includes(point.name) ? 13 : 9 })).reverse();
  const logarithmic = { type: "log", dtick: Math.abs(across.range[1] - across.range[0]) > 2.5 ? 1 : "D2" };
  withMenus(box, [], () => {
    const inside = [box.clientWidth - MARGIN.l - MARGIN.r, height - MARGIN.t - MARGIN.b];
    plot(canvas, [dots(sized)], {
      height,
      xaxis: axis(x.title, { range: [...across.range], ...(x.log && { ...logarithmic, tickformat: ",~r" }) }),
      yaxis: axis(y.title, { range: [...up.range] }),
      annotations: pointLabels(points, view.leaders, across, up, ...inside),
    });
  });
};

// One row for each of {name, value, low, high, lines, strong}: a point, and a bar through it.
// In every such chart, `strong` means that it differs from the classifier it is compared with.
function intervals(canvas, rows, across, shapes) {
  const placed = rows.map((row, y) => ({ ...row, x: row.value, y, size: 11 }));
  const bars = (strong, color) => {
    const chosen = placed.filter((row) => row.strong === strong);
    return {
      x: chosen.flatMap(({ low, high }) => [low, high, null]),
      y: chosen.flatMap(({ y }) => [y, y, null]),
      mode: "lines",
      line: { color, width: 2 },
      hoverinfo: "skip",
    };
  };
  const traces = [bars(true, MUTED), bars(false, "#bfc5ce"), dots(placed)];
  const ticktext = rows.map(({ name, strong }) => (strong ? `<b>${literal(name)}</b>` : literal(name)));
  plot(canvas, traces, {
    height: 80 + 21 * rows.length,
    xaxis: across,
    yaxis: axis("", {
      range: [rows.length - 0.4, -0.6],
      tickvals: rows.map((_, index) => index),
      ticktext,
      ticklabelstandoff: 6,
      automargin: true,
      fixedrange: true,
    }),
    shapes,
  });
}

charts.ranks = (box, view) => {
  const { names, ranks, critical } = view.ranks;
  const rows = names.map((name, index) => ({
    name,
    value: ranks[index],
    low: ranks[index] - critical / 2,
    high: ranks[index] + critical / 2,
    lines: [`mean rank ${ranks[index].toFixed(2)}`],
    strong: ranks[index] - ranks[0] > critical,
  }));
  const canvas = addCanvas(box);
  addValues(box, "The mean ranks as a table")(
    ["Classifier", "Mean rank", "Bar", `Against ${names[0]}`],
    rows.map(({ name, value, low, high, strong }, index) => [
      name,
      value.toFixed(2),
      fromTo(low, high, (end) => end.toFixed(2)),
      index === 0 ? "–" : strong ? "differs" : "no clear gap",
    ]),
  );
  withMenus(box, [], () => {
    const { range } = span(rows.flatMap(({ low, high }) => [low, high]), {}, 0.03);
    // A bar may reach past the ranks that there are, which need no ticks.
    const step = Math.ceil((range[1] - range[0]) / (isNarrow(box) ? 6 : 14));
    const tickvals = names.map((_, index) => index + 1).filter((rank) => (rank - 1) % step === 0);
    intervals(canvas, rows, axis("Mean rank (1 is best)", { range, tickvals }), [rule(rows[0].high)]);
  });
};

charts.reproduction = (box, view) => {
  const canvas = addCanvas(box);
  const showValues = addValues(box, "Here / published, as a table");
  withMenus(box, [{ label: "Measure", options: optionsOf(Object.keys(view.reproduction)) }], (measure) => {
    const cells = view.reproduction[measure];
    const points = cells.map(([dataset, name, x, y]) => {
      const lines = [dataset, `published ${x.toFixed(2)}`, `here ${y.toFixed(2)}`];
      return { name, x, y, size: 8, lines };
    });
    const [datasets, names] = [0, 1].map((at) => [...new Set(cells.map((cell) => cell[at]))]);
    const both = (dataset, name) => {
      const [, , published, here] = cells.find((cell) => cell[0] === dataset && cell[1] === name) ?? [];
      return here === undefined ? "–" : `${here.toFixed(2)} /\n${published.toFixed(2)}`;
    };
    showValues(["Classifier", ...datasets], names.map((name) => [name, ...datasets.map((each) => both(each, name))]));
    const values = points.flatMap(({ x, y }) => [x, y]);
    const ends = [Math.min(...values), Math.max(...values)];
    const equal = { x: ends, y: ends, mode: "lines", line: { color: MUTED, width: 1 }, hoverinfo: "skip" };
    plot(canvas, [equal, dots(points)], {
      xaxis: axis(`Published ${measure} (%)`),
      yaxis: axis(`${measure} here (%)`),
    });
  });
};
