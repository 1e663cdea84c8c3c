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
    const adjusted = (first === position ? pairs.p_for_first : pairs.p_for_second)[at];
    return { name, value: turn(pairs.difference[at]), low, high, p: pairs.p_value[at], adjusted };
  });
}

const showP = (p) => (p === null ? "–" : p < 0.001 ? "<0.001" : p.toFixed(3));
const isBelowLevel = (p) => p !== null && p < DATA.level;

charts.versus = (box, view) => {
  const summary = box.appendChild(element("p", { className: "verdict" }));
  const canvas = addCanvas(box);
  const sizes = Object.keys(view.versus).filter((key) => key !== "alc").map(Number);
  const overCurve = "alc" in view.versus ? [["alc", "the whole curve (ALC)"]] : [];
  const menus = [
    { label: "Classifier", options: optionsOf(view.order), value: view.chosen },
    { label: "With", options: [...overCurve, ...sizeOptions(sizes)] },
  ];
  withMenus(box, menus, (chosen, size) => {
    const scale = DATA.scales[size === "alc" ? "alc" : DATA.metric];
    const rivals = rivalsOf(chosen, view.versus[size]).sort((a, b) => scale.sign * (a.value - b.value));
    const rows = rivals.map((rival) => {
      const strong = isBelowLevel(rival.adjusted);
      const ahead = scale.sign * rival.value > 0;
      const [value, low, high] = [rival.value, rival.low, rival.high].map((each) => each !== null && signed(each, scale.digits));
      const lines = [
        strong ? `${chosen} is clearly ${ahead ? "better" : "worse"}` : `cannot be told from ${chosen}`,
        `difference ${value}${scale.points}`,
        low && `between ${low} and ${high}`,
        `p ${showP(rival.p)}, adjusted ${showP(rival.adjusted)}`,
      ];
      return { ...rival, strong, ahead, lines };
    });
    const better = rows.filter((row) => row.strong && row.ahead).length;
    const worse = rows.filter((row) => row.strong && !row.ahead).length;
    summary.textContent =
      `${chosen} is clearly better than ${better} of the others, clearly worse than ${worse}, ` +
      `and cannot be told from ${rows.length - better - worse}.`;
    const side = scale.sign > 0 ? "right" : "left";
    const title = isNarrow(box) ? "Difference" : `Difference in ${scale.label}`;
    const remark = isNarrow(box) ? "" : `: to the ${side} of zero, ${chosen} is better`;
    const { range } = span([0, ...rows.flatMap(({ value, low, high }) => [value, low ?? 0, high ?? 0])], {});
    intervals(canvas, rows, axis(`${title}${scale.points && " (points)"}${remark}`, { range }), [rule("x", 0)]);
  });
};
