// Where the leaders go wrong: confusion matrices and ROC curves.

const FALSE_ALARMS = [1, 2, 5, 10, 20, 30, 50, 75];
const sizesOf = (entries) => [...new Set(entries.map(({ size }) => size))].sort((a, b) => a - b);

function sizeMenu(entries) {
  const sizes = sizesOf(entries);
  return { label: "Trained on", options: sizeOptions(sizes), value: sizes.at(-1) };
}

function confusionTable(classes, cells) {
  const shares = classes.map(() => classes.map(() => 0));
  for (const [actual, predicted, share] of cells) shares[actual][predicted] = share;
  const many = classes.length > 6;
  const heading = (name, scope) => element("th", { scope }, name);
  const rows = shares.map((row, actual) => {
    const total = row.reduce((sum, share) => sum + share);
    const cell = (share, predicted) => {
      const part = total ? share / total : 0;
      const percent = (100 * part).toFixed(many ? 0 : 1);
      const made = element("td", {}, many ? percent.replace(/^0$/, "") : `${percent}%`);
      made.style.background = `rgb(${actual === predicted ? "0 114 178" : "213 94 0"} / ${0.55 * part})`;
      return made;
    };
    return element("tr", {}, heading(classes[actual], "row"), ...row.map(cell));
  });
  const head = element("tr", {}, element("th", {}, "True ↓ Predicted →"));
  head.append(...classes.map((name) => heading(name, "col")));
  head.firstChild.style.cssText = "max-width: none; font-weight: normal";
  const className = many ? "matrix many" : "matrix";
  return element("table", { className }, element("thead", {}, head), element("tbody", {}, ...rows));
}

charts.confusion = (box, view) => {
  const put = addFrame(box);
  const names = [...new Set(view.confusion.map(({ name }) => name))];
  const menus = [{ label: "Classifier", options: optionsOf(names) }, sizeMenu(view.confusion)];
  withMenus(box, menus, (name, size) => {
    const found = view.confusion.find((each) => each.name === name && each.size === Number(size));
    put(found ? confusionTable(view.classes, found.cells) : element("p", {}, "Not measured."));
  });
};

charts.roc = (box, view) => {
  const canvas = addCanvas(box);
  box.append(keyOf([...new Set(view.roc.map(({ name }) => name))]));
  const showValues = addValues(box, "The positives found, as a table");
  withMenus(box, [sizeMenu(view.roc)], (size) => {
    const curves = view.roc.filter((each) => each.size === Number(size));
    const traces = curves.map(({ name, ...rates }) => {
      const [x, y] = [rates.x, rates.y].map((values) => [0, ...values]);
      const texts = x.map((_, at) =>
        hoverText(name, `finds ${y[at].toFixed(1)}% of the positives`, `flags ${x[at].toFixed(1)}% of the negatives`),
      );
      return line(name, x, y, texts, { marker: { ...marker(name, 8), maxdisplayed: 7 } });
    });
    const found = ({ x, y }, most) => `${Math.max(0, ...y.filter((_, at) => x[at] <= most)).toFixed(1)}%`;
    showValues(
      ["False alarms", ...curves.map(({ name }) => name)],
      FALSE_ALARMS.map((most) => [`up to ${most}%`, ...curves.map((curve) => found(curve, most))]),
    );
    const dotted = { color: MUTED, width: 1, dash: "dot" };
    const chance = { x: [0, 100], y: [0, 100], mode: "lines", line: dotted, hoverinfo: "skip" };
    plot(canvas, [chance, ...traces.reverse()], {
      height: 360,
      xaxis: axis("False positive rate (%)", { range: [-2, 102] }),
      yaxis: axis("True positive rate (%)", { range: [-2, 102] }),
    });
  });
};
