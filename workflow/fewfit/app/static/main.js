// Start, ask what a new job needs to know, and go from view to view.

import { action, call, element, find, job, warn } from "./common.js";
import { start } from "./labelling.js";
import * as outbox from "./outbox.js";
import { follow, refresh } from "./standing.js";
import { views } from "./tending.js";

function only(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
}

function typedClasses(typed) {
  const lines = typed.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => /^(.*?)(?::\s(.*))?$/.exec(line.trim()).slice(1));
  return lines.length
    ? Object.fromEntries(pairs.map(([name, description]) => [name, description ?? ""]))
    : null;
}

function setUp() {
  const form = find("#setup form");
  find("#ask-target").hidden = Boolean(job.target);
  form.elements.target.required = !job.target;
  find("#columns").replaceChildren(...job.columns.map((value) => element("option", { value })));
  form.elements.target.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    form.elements.classes.focus();
  };
  only("setup");
  (job.target ? form.elements.classes : form.elements.target).focus();
  return new Promise((resolve) => {
    form.onsubmit = action(async () => {
      const keys = {
        target: job.target ?? form.elements.target.value,
        classes: typedClasses(form.elements.classes.value),
      };
      if (!job.target || keys.classes) await call("keys", keys);
      resolve(Object.assign(job, await call("job")));
    });
  });
}

async function route() {
  const hash = location.hash;
  const name = job.isOwner && Object.hasOwn(views, hash.slice(1)) ? hash.slice(1) : "label";
  for (const link of find("nav").children)
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  warn("#trouble", "");
  only(name === "label" ? name : "tending");
  if (name === "label") {
    find("#row").focus({ preventScroll: true });
    return outbox.send();
  }
  const show = (...parts) => {
    if (location.hash !== hash) return; // the user has gone on
    const focused = document.activeElement.closest("#tending select")?.ariaLabel;
    find("#tending").replaceChildren(element("div", {}, ...parts));
    const same = [...document.querySelectorAll("#tending select")].find(
      (each) => each.ariaLabel === focused,
    );
    (same ?? find("#tending h1")).focus();
  };
  find("#tending").replaceChildren();
  await action(() => refresh().then(() => views[name](show)))();
}

async function open() {
  Object.assign(job, await call("job"));
  find("#title").textContent = job.title;
  document.title = `${job.title} · fewfit`;
  if (job.isOwner && !job.classes?.length) await setUp();
  find("#title").textContent =
    `${job.target} in ${job.title}${job.isOwner ? "" : `, as ${job.person}`}`;
  find("nav").hidden = !job.isOwner;
  only("label");
  await start();
  addEventListener("hashchange", route);
  route();
  follow();
}

action(open)();
