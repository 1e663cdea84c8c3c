// One classifier against each of the others.

// Each pair is stored once, so a difference is turned round where the chosen one comes second.
function rivalsOf(chosen, pairs) {
  const position = DATA.classifiers.indexOf(chosen);
  return pairs.first.flatMap((first, at) => {
    if (first !== position && pairs.second[at] !== position) return [];
    const turn = (value) => (value === null || first === position ? value : -value);
    const ends = [turn(pairs.low[at]), turn(pairs.high[at])];
    const [low, high] = first === position ? ends : ends.reverse();
    const name = DATA.classifiers[first === position ? pairs.second[at] : first];
    const side = first === position ? "p_for_first" : "p_for_second";
    const [adjusted, strong] = [pairs[side][at], pairs[`clear_${side}`][at] === 1];
    const ahead = turn(pairs.leads[at]) > 0;
    return { name, value: turn(pairs.difference[at]), low, high, p: pairs.p_value[at], adjusted, strong, ahead };
  });
}

const showP = (p) => (p === null ? "–" : p === 0 ? "<0.001" : p.toFixed(3));

// The figures come rounded, so this only writes them out.
function signed(value, digits) {
  return value === null ? "–" : (value > 0 ? "+" : value < 0 ? "−" : "") + Math.abs(value).toFixed(digits);
}

function standingOf(chosen, rows, clearly) {
  const counts = {
    [`is ${clearly} ahead of`]: rows.filter((row) => row.strong && row.ahead).length,
    [`is ${clearly} behind`]: rows.filter((row) => row.strong && !row.ahead).length,
    "cannot be told from": rows.filter((row) => !row.strong).length,
  };
  const claims = Object.entries(counts).filter(([, count]) => count);
  const said = new Intl.ListFormat("en").format(claims.map((claim) => claim.join(" ")));
  return `Of ${rows.length === 1 ? "the one other" : `the ${rows.length} others`}, ${chosen} ${said}.`;
}

function enlivenVersus(box, view) {
  const body = box.querySelector("tbody");
  const blank = body.rows[0];
  const menu = (options) => element("select", {}, ...options.map((each) => new Option(each[1], each[0])));
  const classifier = menu(view.order.map((name) => [name, `${name} (${DATA.plain[name]})`]));
  const size = menu(Object.entries(view.pairs).map(([key, { title }]) => [key, title]));
  [classifier.value, size.value] = [view.chosen, view.opens];
  const summary = element("p", { className: "standing" });
  const labelled = (text, select) => element("label", { className: "control", onchange: fill }, text, select);
  box.prepend(labelled("Classifier ", classifier), labelled("With ", size), summary);

  function fill() {
    const pairs = view.pairs[size.value];
    const clearly = view.doubt ? "seemingly" : "clearly";
    const rows = rivalsOf(classifier.value, pairs).sort((a, b) => pairs.sign * (a.value - b.value));
    const ends = [0, ...rows.flatMap(({ value, low, high }) => [value, low ?? 0, high ?? 0])];
    const [least, most] = [Math.min(...ends), Math.max(...ends)];
    const place = (value) => `${(100 * (value - least)) / (most - least || 1)}%`;
    const gap = (value) => signed(value, pairs.digits);
    const filled = rows.map(({ name, value, low, high, p, adjusted, strong, ahead }) => {
      const row = blank.cloneNode(true);
      const [rival, difference, ...rest] = row.cells;
      rival.replaceChildren(element(strong ? "b" : "span", {}, name), " ", element("small", {}, DATA.plain[name]));
      difference.querySelector("span").textContent = `${gap(value)} (${gap(low)} to ${gap(high)})`;
      const places = { ".rule": { x1: 0, x2: 0 }, ".span": { x1: low ?? value, x2: high ?? value }, circle: { cx: value } };
      for (const [part, attributes] of Object.entries(places)) {
        Object.entries(attributes).forEach(([key, at]) => row.querySelector(part).setAttribute(key, place(at)));
      }
      row.querySelector("svg").setAttribute("color", strong ? "var(--accent)" : "var(--muted)");
      const verdict = strong ? `${clearly} ${ahead ? "ahead" : "behind"}` : "no clear gap";
      [verdict, showP(p), showP(adjusted)].forEach((text, at) => (rest[at].textContent = text));
      return row;
    });
    body.replaceChildren(...filled);
    summary.textContent = `${standingOf(classifier.value, rows, clearly)} ${view.doubt}`;
  }
  fill();
}
