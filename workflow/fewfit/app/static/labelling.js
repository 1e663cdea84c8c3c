// One row at a time. The next is already here, so a key never waits for the server.

import { action, call, card, chip, element, find, glimpse, job, text } from "./common.js";
import { KEYS, offered } from "./choices.js";
import * as outbox from "./outbox.js";

const TYPING = 600; // ms between the keys of one word
const BOUNCE = 200; // ms: no one reads a row in less, so the same key again is a slip of the finger
const [filter, remark, search] = ["#filter", "#remark", "#search"].map(find);
let rows = []; // that await this person; the first is in view
let saved = [];
let editing = null; // one of the last ten
let changed = null; // as it was before the latest change
let typingUntil = 0;
let isLoaded = false;
let choices = [];
let active = 0;
let last = { key: null, time: 0 };
const drawn = {};

const current = () => editing ?? rows[0];

function recent() {
  const latest = new Map(saved.toReversed().map((each) => [each.item, { ...each, isSaved: true }]));
  for (const { row, label, remark } of outbox.unsaved()) {
    latest.delete(row.item);
    if (label) latest.set(row.item, { ...row, label, remark, isSaved: false });
  }
  return [...latest.values()].reverse().slice(0, 10);
}

function onExchange(found) {
  const unsent = new Map(outbox.unsaved().map((each) => [each.item, each.label]));
  const theirs = new Set(found.rows.map((each) => each.item));
  // A row from a search may be newer than this answer.
  const stays = (each) =>
    unsent.has(each.item) ? !unsent.get(each.item) : theirs.has(each.item) || each.isNew;
  const fresh = (row) => found.rows.find(({ item }) => item === row.item) ?? row;
  rows = rows.filter(stays).map((each) => ({ ...fresh(each), isNew: false }));
  rows.push(
    ...found.rows.filter((each) => stays(each) && !rows.some(({ item }) => item === each.item)),
  );
  [saved, job.classes, isLoaded] = [found.recent, found.classes, true];
  draw();
}

function answer(label) {
  const row = current();
  if (!row) return;
  if (!editing) rows.shift();
  changed = editing;
  editing = null;
  outbox.post(row, label, remark.value.trim());
  startAfresh();
}

function undo() {
  const [row] = recent();
  if (!row) return;
  const before = changed?.item === row.item && changed;
  editing = changed = null;
  if (!before) rows.unshift(row);
  outbox.post(row, before ? before.label : "", before ? before.remark : "");
  startAfresh(before ? "" : row.remark);
}

function edit(row) {
  editing = row;
  startAfresh(row?.remark);
}

function startAfresh(remarked = "") {
  filter.value = "";
  remark.value = remarked;
  remark.hidden = !remarked;
  active = 0;
  draw();
  find("#row").focus({ preventScroll: true });
  find("#work").scrollIntoView({ block: "nearest" });
}

const add = action(async () => {
  const [name, row] = [filter.value.trim().replace(/\s+/g, " "), current()];
  job.classes = (await call("classes", { add: [name] })).classes;
  if (row.item === current()?.item) answer(name);
});

const breakable = (name) => name.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);

function option(choice, place) {
  const hasKey = choice.key && !filter.value;
  const words = choice.isNew ? `Add “${choice.name}” as a class` : choice.name;
  return element(
    "button",
    {
      id: `choice-${place}`,
      role: "option",
      tabIndex: place < KEYS ? 0 : -1,
      className: choice.isNew ? "" : chip(choice.name).className.replace("chip", "choice"),
      "aria-label": [
        hasKey && `Key ${choice.key}`,
        words,
        choice.rank === 0 && "likeliest",
        choice.description,
      ]
        .filter(Boolean)
        .join(", "),
      "aria-selected": Boolean(filter.value) && place === active,
      onclick: (event) => isBounce("click", event) || choose(choice),
    },
    hasKey && element("kbd", {}, choice.key),
    " ",
    text("b", breakable(words)),
    " ",
    choice.rank === 0 && element("i", {}, "likeliest"),
    " ",
    choice.description && text("small", choice.description),
  );
}

const choose = (choice) => choice && (choice.isNew ? add() : answer(choice.name));

// A part is made anew only if it has changed, so that focus and a screen reader stay where they are.
function update(selector, state, make) {
  const now = JSON.stringify(state);
  if (drawn[selector] !== now) find(selector).replaceChildren(...[make()].flat());
  drawn[selector] = now;
}

export function draw() {
  const [row, latest] = [current(), recent()];
  const isDone = isLoaded && !outbox.unsaved().length;
  update("#row", row ? [row.item, row.cells] : isDone, () => {
    find("#row").scrollTop = 0;
    return row
      ? card(row)
      : text("p", isDone ? "No row is left for you to label." : "One moment…", "end");
  });
  find("#row").dataset.row = row?.row ?? "";
  find("#about").textContent = row ? about(row) : "";
  choices = row ? offered(row, filter.value) : [];
  const shown = choices.map(({ name, description, key, rank }) => [name, description, key, rank]);
  update("#choices", [shown, active, filter.value], () => choices.map(option));
  find("#choices").className = job.classes.length > KEYS ? "many" : "";
  filter.placeholder = `Type to find ${job.isOwner ? "or add " : ""}a class`;
  if (filter.value) filter.setAttribute("aria-activedescendant", `choice-${active}`);
  else filter.removeAttribute("aria-activedescendant");
  update("#recent", [latest, job.classes.map(({ name }) => name)], () => latest.map(recentLine));
  find("#answering").hidden = !row;
  find("#cancel").hidden = !editing;
  find("#undo").disabled = !latest.length;
  find("#skip").disabled = find("#note").disabled = !row;
}

function about(row) {
  if (editing) return `Row ${row.row}. Change its label from “${row.label}” to:`;
  const why = {
    random: "A random row, with no suggestion. It keeps the score honest.",
    searched: "From your search.",
    split: "Its class was split.",
  };
  return `Row ${row.row}. ${why[row.picked] ?? ""}`;
}

function recentLine(row) {
  const state = element(
    "small",
    { className: row.isSaved ? "saved" : "unsaved" },
    row.isSaved ? "saved" : "saving…",
  );
  const change = { onclick: () => edit(row), title: "Change this label" };
  return element(
    "li",
    {},
    element("button", change, chip(row.label), state, text("span", glimpse(row), "glimpse")),
  );
}

function isBounce(key, event) {
  const isSame = event.repeat || (last.key === key && event.timeStamp - last.time < BOUNCE);
  if (!isSame) last = { key, time: event.timeStamp };
  return isSame;
}

function show(field) {
  (field.form ?? field).hidden = false;
  field.focus();
}

function onKey(event) {
  const { key, target } = event;
  const isAltGraph = event.getModifierState?.("AltGraph");
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !isAltGraph;
  if (find("#label").hidden || event.isComposing || isChord || target.matches("select")) return;
  const work = target.matches("input") ? inField(key, target) : atRest(key, event);
  if (!work) return;
  event.preventDefault();
  if (
    /^Arrow(Up|Down)$/.test(key) ||
    (target.role === "option" && key.startsWith("Arrow")) ||
    !isBounce(key, event)
  )
    work();
}

function atRest(key, event) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  if (step && event.target.role === "option") {
    return () => event.target[step > 0 ? "nextElementSibling" : "previousElementSibling"]?.focus();
  }
  // Someone who types "2fa" has given that class with the 2, and the rest is not for the next row.
  if (event.timeStamp < typingUntil && /^(\D|Enter)$/.test(key)) {
    return () => (typingUntil = event.timeStamp + TYPING);
  }
  const work = {
    ArrowLeft: undo,
    ArrowRight: () => answer("?"),
    "#": () => show(remark),
    "/": () => show(search.text),
    Escape: () => edit(null),
  }[key];
  if (work) return work;
  // By its place too, since some keyboards need Shift for a digit.
  const digit = /^\d$/.test(key) ? key : !event.shiftKey && /^Digit(\d)$/.exec(event.code)?.[1];
  const choice = digit && choices.find((each) => each.key === digit);
  if (choice) {
    const isStart = choice.name.length > 1 && choice.name.startsWith(digit);
    typingUntil = isStart ? event.timeStamp + TYPING : 0;
    return () => choose(choice);
  }
  if (digit && !job.classes.some(({ name }) => name.startsWith(digit))) return null;
  if (key.length === 1 && key !== " ") filter.focus();
}

function inField(key, field) {
  const leave = () => find("#row").focus();
  if (field !== filter)
    return key === "Escape" || (key === "Enter" && field === remark) ? leave : null;
  const move = (step) => () => {
    active = (active + step + choices.length) % choices.length;
    draw();
    find(`#choice-${active}`)?.scrollIntoView({ block: "nearest" });
  };
  if (!filter.value) return key === "Escape" ? leave : null;
  return {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    Enter: () => choose(choices[active]),
    Escape: () => startAfresh(remark.value),
  }[key];
}

async function findRows() {
  const found = await call(`search?${new URLSearchParams({ text: search.text.value })}`);
  const line = (row) => {
    const take = action(async () => {
      const taken = await call("take", { version: found.version, row: row.row });
      rows = [{ ...taken, isNew: true }, ...rows.filter(({ item }) => item !== taken.item)];
      made.remove();
      edit(null);
    });
    const made = element(
      "li",
      {},
      element("button", { type: "button", onclick: take }, text("span", glimpse(row), "glimpse")),
    );
    return made;
  };
  const none = element("li", { className: "quiet" }, "No unlabelled row has all those words.");
  search
    .querySelector("ul")
    .replaceChildren(...(found.rows.length ? found.rows.map(line) : [none]));
}

export function start() {
  addEventListener("keydown", onKey);
  // Another tab may have labelled the row in view.
  addEventListener("focus", outbox.send);
  addEventListener("storage", (event) => event.newValue || outbox.send());
  filter.oninput = () => {
    active = 0;
    draw();
    if (!filter.value) find("#row").focus({ preventScroll: true });
  };
  const clicks = {
    undo,
    skip: () => answer("?"),
    note: () => show(remark),
    cancel: () => edit(null),
  };
  clicks.find = () => (search.hidden ? show(search.text) : (search.hidden = true));
  for (const [id, work] of Object.entries(clicks)) {
    find(`#${id}`).onclick = (event) => isBounce("click", event) || work();
  }
  search.onsubmit = action(findRows);
  draw();
  return outbox.open(onExchange);
}
