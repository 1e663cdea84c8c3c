// The job's goal: a score, most of the rows of one class, or a share to automate.

import { action, call, element, find, job, Refusal } from "./common.js";

const FIND = "find ";
const USUAL = 0.95;
const form = find("#goal");
const kind = element("select", { "aria-label": "The goal" });
let standing = {};

const factor = () => (kind.value === "score" ? (standing.factor ?? 100) : 100);

function fill() {
  const { score, recall, accuracy } = standing.goal;
  const wanted = { score, accuracy: accuracy ?? USUAL };
  const value = kind.value.startsWith(FIND) ? (recall ?? USUAL) : wanted[kind.value];
  const words = {
    score: `Stop at ${standing.factor ? standing.metric : "a score"}`,
    accuracy: "Accuracy",
  };
  form.querySelector("span").textContent =
    (words[kind.value] ?? "Recall") + (factor() === 100 ? " (%)" : "");
  form.score.value = value == null ? "" : Number((value * factor()).toPrecision(6));
}

export function showGoal(now) {
  standing = now;
  form.hidden = !job.isOwner;
  if (form.hidden || form.contains(document.activeElement)) return;
  const { find: sought, accuracy } = standing.goal;
  const names = new Set([...job.classes.map(({ name }) => name), ...(sought ? [sought] : [])]);
  const options = [
    ["score", "Goal: a good model"],
    ["accuracy", "Goal: automate the sure rows"],
    ...[...names].map((name) => [FIND + name, `Goal: find every “${name}”`]),
  ];
  kind.replaceChildren(...options.map(([value, words]) => element("option", { value }, words)));
  kind.value = sought ? FIND + sought : accuracy ? "accuracy" : "score";
  fill();
}

export function watchGoal() {
  form.prepend(kind);
  Object.assign(kind.style, { width: "100%", marginBottom: "0.5rem" });
  kind.onchange = fill;
  form.onsubmit = action(async () => {
    const typed = form.score.value.replace(",", ".").replace("%", "").trim();
    if (Number.isNaN(Number(typed))) throw new Refusal("Type it as a number, such as 90.");
    const value = typed ? Number(typed) / factor() : null;
    const goals = {
      score: { score: value },
      accuracy: { accuracy: value, automate: value && standing.goal.automate },
    };
    await call("goal", goals[kind.value] ?? { find: kind.value.slice(FIND.length), recall: value });
    find("#row").focus();
  });
}
