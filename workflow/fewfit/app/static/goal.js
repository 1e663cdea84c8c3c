// The job's goal: a score, most of the rows of one class, or a share to automate.

import { action, call, element, find, job, Refusal } from "./common.js";

const USUAL = 0.95;
const KINDS = {
  score: "Goal: a good model",
  accuracy: "Goal: automate the sure rows",
  recall: "Goal: find the rows of one class",
};
const form = find("#goal");
const option = ([value, words]) => element("option", { value }, words);
const kind = element("select", { "aria-label": "The goal" }, Object.entries(KINDS).map(option));
const sought = element("select", { "aria-label": "The class to find" });
let standing = {};

const factor = () => (kind.value === "score" ? (standing.factor ?? 100) : 100);

function fill() {
  const { goal, metric } = standing;
  const isScore = kind.value === "score";
  const value = goal[kind.value] ?? (isScore ? null : USUAL);
  const words = { score: `Stop at ${standing.factor ? metric : "a score"}`, accuracy: "Accuracy" };
  form.querySelector("span").textContent =
    (words[kind.value] ?? "Recall") + (factor() === 100 ? " (%)" : "");
  form.score.value = value == null ? "" : Number((value * factor()).toPrecision(6));
  const names = new Set([goal.find, ...job.classes.map(({ name }) => name)].filter(Boolean));
  sought.replaceChildren(...[...names].map((name) => option([name, name])));
  sought.hidden = kind.value !== "recall";
}

export function showGoal(now) {
  standing = now;
  form.hidden = !job.isOwner;
  if (form.hidden || form.contains(document.activeElement)) return;
  kind.value = Object.keys(KINDS).find((key) => key in standing.goal);
  fill();
}

export function watchGoal() {
  form.prepend(kind, sought);
  for (const { style } of [kind, sought])
    Object.assign(style, { width: "100%", marginBottom: "0.5rem" });
  kind.onchange = fill;
  form.onsubmit = action(async () => {
    const typed = form.score.value.replace(",", ".").replace("%", "").trim();
    if (Number.isNaN(Number(typed))) throw new Refusal("Type it as a number, such as 90.");
    const value = typed ? Number(typed) / factor() : null;
    const others = {
      accuracy: { automate: value && standing.goal.automate },
      recall: { find: sought.value },
    };
    await call("goal", { [kind.value]: value, ...others[kind.value] });
    find("#row").focus();
  });
}
