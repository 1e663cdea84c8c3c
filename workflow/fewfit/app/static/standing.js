// The count, the score and the verdict, which follow the model as it learns.

import { call, counted, element, find, job, paragraphs, warn } from "./common.js";
import { showGoal, watchGoal } from "./goal.js";
import { draw } from "./labelling.js";
import * as outbox from "./outbox.js";

const POLL = 700; // ms
let shown = "";
export let standing = {};

function show() {
  const { labels, rows, score, metric, interval, after, canStop, verdict, why, details, chart } =
    standing;
  const note = () => standing.note ?? `probably ${interval}, after ${counted(after, "label")}`;
  find("#count").replaceChildren(
    element("b", {}, counted(labels, "label")),
    ` of ${counted(rows, "row")}`,
  );
  find("#brief").textContent = `${counted(labels, "label")}${score ? ` · ${metric} ${score}` : ""}`;
  find("#warnings").replaceChildren(...paragraphs(standing.warnings ?? [], "warning"));
  const small = (words) => element("small", {}, words);
  find("#score").replaceChildren(
    ...(score
      ? [element("b", {}, score), ` ${metric}`, small(note())]
      : [small(why?.[0] ?? "There is no score yet.")]),
  );
  warn("#verdict", verdict?.[0] ?? (canStop ? "You can stop: the target is reached." : ""));
  find("#verdict").className = canStop ? "stop" : "";
  // fewfit drew this, and it holds no text of the table's.
  const drawing = new DOMParser().parseFromString(chart ?? "", "text/html");
  find("#chart").replaceChildren(...drawing.body.children);
  find("#details div").replaceChildren(...paragraphs(details ?? []));
  find("#details").hidden = !score || !details;
  showGoal(standing);
  find('nav [href="#review"]').dataset.count = standing.disputes || "";
  find('nav [href="#classes"]').dataset.count = standing.questions || "";
}

export async function refresh() {
  standing = await call("standing");
  if (shown === JSON.stringify(standing)) return;
  shown = JSON.stringify(standing);
  job.classes = standing.classes;
  show();
  draw();
}

export async function follow() {
  watchGoal();
  for (;;) {
    try {
      if (!document.hidden) await refresh();
      if (!find("#offline").hidden) outbox.send();
    } catch (error) {
      outbox.report(error);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
}
