// Which classes are offered for a row, in what order, and under which keys.

import { job, stored } from "./common.js";

export const KEYS = 9;
const DIGITS = [..."123456789"];
let keys; // by class

const plain = (words) =>
  words
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
const pairsOf = (words) => [...` ${words} `].slice(1).map((letter, at) => ` ${words}`[at] + letter);

function isNear(typed, name) {
  const [one, other] = [pairsOf(typed), pairsOf(name)];
  return 4 * one.filter((pair) => other.includes(pair)).length >= one.length + other.length;
}

// The lower, the better it fits what was typed. -1 if not at all.
function fit(typed, { name, description }) {
  const has = (words, start) =>
    typed.split(" ").every((word) => ` ${plain(words)}`.includes(start + word));
  const ways = [
    plain(name) === typed,
    has(name, " "),
    has(name, ""),
    has(`${name} ${description}`, ""),
    isNear(typed, plain(name)),
  ];
  return typed ? ways.indexOf(true) : 0;
}

// A name that starts with a digit has that key, unless several do. The digit then starts a search.
function byDigit(names) {
  const starting = (digit) => names.filter((name) => name.startsWith(digit));
  const own = ["0", ...DIGITS].map((digit) => [starting(digit), digit]);
  return [
    new Map(own.filter(([found]) => found.length === 1).map(([[name], digit]) => [name, digit])),
    DIGITS.filter((digit) => !starting(digit).length),
  ];
}

// With few classes each keeps its key, whatever is added or merged. A freed key is used last.
function lastingKeys(names) {
  const place = `keys ${job.id}`;
  keys ??= new Map(stored((storage) => JSON.parse(storage.getItem(place))) ?? []);
  const [own, free] = byDigit(names);
  const lacking = names.filter((name) => !keys.has(name));
  const gone = [...keys].filter(([name]) => !names.includes(name));
  for (const name of lacking) {
    const [all, live] = [[...keys.values()], names.map((each) => keys.get(each))];
    const wanted = [
      own.get(name),
      ...free.filter((digit) => !all.includes(digit)),
      ...gone.map(([, digit]) => digit),
    ];
    keys.set(
      name,
      wanted.find((digit) => digit && !live.includes(digit)),
    );
  }
  if (lacking.length) stored((storage) => storage.setItem(place, JSON.stringify([...keys])));
  return keys;
}

export function offered(row, filter) {
  const [typed, names] = [plain(filter), job.classes.map(({ name }) => name)];
  const rank = (name) => (row.likeliest.includes(name) ? row.likeliest.indexOf(name) : KEYS);
  const moves = names.length > 2; // two that swapped places would only cause slips
  const found = job.classes
    .map((each) => ({ ...each, fit: fit(typed, each), rank: rank(each.name) }))
    .filter((each) => each.fit >= 0)
    .sort((a, b) => a.fit - b.fit || moves * (a.rank - b.rank));
  if (names.length > KEYS) {
    const [own, free] = byDigit(names);
    for (const each of found) each.key = own.get(each.name) ?? free.shift();
  } else {
    const lasting = lastingKeys(names);
    for (const each of found) each.key = lasting.get(each.name);
  }
  const isNew = typed && job.isOwner && !found.some((each) => each.fit === 0);
  return isNew ? [...found, { name: filter.trim(), isNew }] : found;
}
