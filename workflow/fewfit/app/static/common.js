// What every view needs. Users' text only ever becomes text nodes.

export const find = (selector) => document.querySelector(selector);
export const job = {};

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export const text = (tag, words, className = "") => element(tag, { dir: "auto", className }, words);
export const paragraphs = (sentences, className = "") =>
  sentences.map((each) => element("p", { className }, each));
export const counted = (count, thing) =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function fetched(path, body) {
  const sent = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, sent);
  if (!response.ok) throw new Refusal((await response.json()).error, response.status);
  return response;
}

export const call = async (path, body) => (await fetched(path, body)).json();

export function stored(work) {
  try {
    return work(localStorage);
  } catch {
    // Without storage, all lasts for as long as the page is open.
  }
}

export function warn(selector, message) {
  const place = find(selector);
  if (place.textContent !== message) place.textContent = message;
  place.hidden = !message;
}

// A handler whose failure is shown, and which a second click cannot start again meanwhile.
export function action(work) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy) return;
    isBusy = true;
    warn("#trouble", "");
    try {
      await work(event);
    } catch (error) {
      warn(
        "#trouble",
        error instanceof Refusal ? error.message : "fewfit does not answer. Try again.",
      );
    } finally {
      isBusy = false;
    }
  };
}

export const button = (words, work, className = "") =>
  element("button", { type: "button", className, onclick: action(work) }, words);

// One line that tells a row from others.
export function glimpse(row) {
  const cells = row.cells.filter(([, value]) => value);
  const [texts, ids] = [job.texts, job.ids].map((names) =>
    cells.filter(([name]) => names.includes(name)),
  );
  const others = cells.filter((each) => !ids.includes(each)).map((each) => each.join(" "));
  const parts = texts.length
    ? texts.map(([, value]) => value)
    : [...ids.map(([, id]) => id), ...others];
  return parts.join(" · ").slice(0, 400);
}

export function card(row) {
  const isText = ([name, value]) => job.texts.includes(name) || value.length > 120;
  const [texts, others] = [row.cells.filter(isText), row.cells.filter((each) => !isText(each))];
  const pair = ([name, value], className) =>
    element(
      "div",
      { className },
      text("dt", name),
      value ? text("dd", value) : text("dd", "empty", "quiet"),
    );
  return [
    element(
      "dl",
      { className: "texts" },
      texts.map((each) => pair(each, each[1].length > 400 ? "long" : "")),
    ),
    element(
      "dl",
      { className: "cells" },
      others.map((each) => pair(each, "")),
    ),
  ];
}

export function chip(name) {
  const place = job.classes.findIndex((each) => each.name === name);
  return text(
    "span",
    name === "?" ? "skipped" : name,
    `chip colour-${place < 0 ? "none" : place % 9}`,
  );
}
