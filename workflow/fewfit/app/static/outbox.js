// Labels on their way to the disk. The browser keeps each one until the server has it, so neither a
// reload nor a stopped server loses one. Each has a number of its own, and counts once.

import { call, job, Refusal, stored, warn } from "./common.js";

const RETRY = 1000; // ms
const MOST_AT_ONCE = 100;
const held = new Map();
let listener,
  isSending,
  isWanted,
  timer,
  clock = 0;

const prefix = () => `fewfit ${job.id} ${job.person} `;

export const unsaved = () => [...held.values()];

export function open(onExchange) {
  listener = onExchange;
  stored((storage) => {
    const keys = Object.keys(storage).filter((key) => key.startsWith(prefix()));
    const found = keys.map((key) => JSON.parse(storage[key]));
    for (const each of found.sort((a, b) => a.time - b.time)) held.set(each.request, each);
  });
  addEventListener("beforeunload", (event) => held.size && timer && event.preventDefault());
  return send();
}

export function post(row, label, remark = "") {
  const request = crypto.getRandomValues(new Uint32Array(4)).join("-");
  clock = Math.max(Date.now(), clock + 1);
  const answer = { request, item: row.item, label, remark, time: clock, row };
  held.set(request, answer);
  stored((storage) => storage.setItem(prefix() + request, JSON.stringify(answer)));
  send();
}

export async function send() {
  isWanted = true;
  if (isSending) return;
  isSending = true;
  clearTimeout(timer);
  timer = undefined;
  try {
    while (isWanted || held.size) {
      isWanted = false;
      await exchange(unsaved().slice(0, MOST_AT_ONCE));
    }
    warn("#offline", "");
  } catch (error) {
    report(error);
    timer = setTimeout(send, RETRY);
  } finally {
    isSending = false;
  }
}

async function exchange(sent) {
  const answers = sent.map(({ request, item, label, remark }) => ({
    request,
    item,
    label,
    remark,
  }));
  const found = await call("exchange", { answers });
  for (const { request, row } of sent) {
    held.delete(request);
    stored((storage) => storage.removeItem(prefix() + request));
    if (found.refused[request])
      warn("#trouble", `Row ${row.row} was not saved. ${found.refused[request]}`);
  }
  listener(found);
}

export function report(error) {
  const cause =
    error instanceof Refusal
      ? error.message
      : "fewfit does not answer. Start it again with the same command.";
  const rest = held.size
    ? `Labels not saved yet: ${held.size}. This browser keeps them, and sends them as soon as it can.`
    : "Every label so far is saved.";
  warn("#offline", `${cause} ${rest}`);
}
