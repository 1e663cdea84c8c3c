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
    return { name, value: turn(pairs.difference[at]), low, high, p: pairs.p_value[at], adjusted, strong };
  });
}

const showP = (p) => (p === null ? "–" : p < 0.001 ? "<0.001" : p.toFixed(3));

charts.versus = (box, view) => {
  const summary = box.appendChild(element("p", { className: "verdict" }));
  const canvas = addCanvas(box);
  const showValues = addValues(box, "The differences as a table");
  const clearly = view.doubt ? "seemingly" : "clearly";
  const sizes = Object.keys(view.versus).filter((key) => key !== "alc").map(Number);
  const overCurve = "alc" in view.versus ? [["alc", "the whole curve (ALC)"]] : [];
  const menus = [
    { label: "Classifier", options: optionsOf(view.order), value: view.chosen },
    // It opens on what the answer speaks of: one data set's largest size, or the whole curves.
    { label: "With", options: [...overCurve, ...sizeOptions(sizes)], value: (!view.classes && overCurve[0]?.[0]) || sizes.at(-1) },
  ];
  withMenus(box, menus, (chosen, size) => {
    const scale = DATA.scales[size === "alc" ? "alc" : DATA.metric];
    const rivals = rivalsOf(chosen, view.versus[size]).sort((a, b) => scale.sign * (a.value - b.value));
    const rows = rivals.map((rival) => {
      const ahead = scale.sign * rival.value > 0;
      const gap = (value) => signed(value, scale.digits);
      const cells = [
        rival.strong ? `${clearly} ${ahead ? "ahead" : "behind"}` : "no clear gap",
        gap(rival.value) + scale.points,
        fromTo(rival.low, rival.high, gap),
        showP(rival.p),
        showP(rival.adjusted),
      ];
      const [verdict, difference, ends, p, adjusted] = cells;
      const lines = [`${chosen}: ${verdict}`, `difference ${difference}`, `from ${ends}`, `p ${p}, adjusted ${adjusted}`];
      return { ...rival, ahead, cells, lines };
    });
    showValues(
      ["Against", chosen, "Difference", "95% interval", "p", "Adjusted p"],
      rows.map(({ name, cells }) => [name, ...cells]),
    );
    const better = rows.filter((row) => row.strong && row.ahead).length;
    const worse = rows.filter((row) => row.strong && !row.ahead).length;
    summary.textContent =
      `${chosen} is ${clearly} ahead of ${better} of the others, ${clearly} behind ${worse}, ` +
      `and cannot be told from ${rows.length - better - worse}. ${view.doubt}`;
    const side = scale.sign > 0 ? "right" : "left";
    const title = isNarrow(box) ? "Difference" : `Difference in ${scale.label}`;
    const remark = isNarrow(box) ? "" : `: to the ${side} of zero, ${chosen} is better`;
    const { range } = span([0, ...rows.flatMap(({ value, low, high }) => [value, low ?? 0, high ?? 0])], {});
    intervals(canvas, rows, axis(`${title}${scale.points && " (points)"}${remark}`, { range }), [rule(0)]);
  });
};
