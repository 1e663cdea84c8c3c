// The owner's views: all labels, the review, the classes, the team, and finishing.

import {
  action,
  button,
  call,
  card,
  chip,
  counted,
  element,
  fetched,
  glimpse,
  job,
  paragraphs,
  text,
} from "./common.js";
import { standing } from "./standing.js";

const heading = (words) => element("h1", { tabIndex: -1 }, words);
const quiet = (words) => element("p", { className: "quiet" }, words);
const status = (sentences = []) =>
  element("div", { role: "status" }, paragraphs(sentences, "done"));
const actions = (...parts) => element("div", { className: "actions" }, parts);

function menu(name, options, value, onchange) {
  const lines = options.map(([key, words]) =>
    element("option", { value: key, selected: key === value }, words),
  );
  return element("select", { "aria-label": name, onchange: onchange && action(onchange) }, lines);
}

const classOptions = () => [...job.classes.map(({ name }) => [name, name]), ["?", "no label"]];

function form(name, submit, work, properties = {}) {
  const input = element("input", {
    "aria-label": name,
    placeholder: name,
    required: true,
    dir: "auto",
    ...properties,
  });
  const onsubmit = action(() => work(input.value));
  return element("form", { className: "actions", onsubmit }, input, element("button", {}, submit));
}

function table(headings, lines) {
  const cells = (tag, parts) =>
    element(
      "tr",
      {},
      parts.map((part) => element(tag, {}, part)),
    );
  const body = element(
    "tbody",
    {},
    lines.map((parts) => cells("td", parts)),
  );
  return element(
    "div",
    { className: "scroll" },
    element("table", {}, element("thead", {}, cells("th", headings)), body),
  );
}

async function labels(show, asked = { class: "", by: "", start: 0 }) {
  const found = await call(`labels?${new URLSearchParams(asked)}`);
  const again = (changed) => labels(show, { ...asked, start: 0, ...changed });
  const line = (row) => {
    const state = element("small", { role: "status", className: "saved" });
    const change = menu(
      `Label of row ${row.row}`,
      classOptions(),
      row.label,
      async ({ target }) => {
        state.textContent = "";
        let label;
        while (label !== target.value) {
          label = target.value; // arrow keys go on while one is being saved
          await call("settle", { version: found.version, row: row.row, label });
        }
        state.textContent = "saved";
      },
    );
    return [
      row.row,
      [text("div", glimpse(row), "two-lines"), text("i", row.remark)],
      [change, state],
      text("span", row.by),
    ];
  };
  const end = asked.start + found.rows.length;
  show(
    heading(counted(found.count, "row")),
    actions(
      menu("Class", [["", "Every class"], ...classOptions()], asked.class, ({ target }) =>
        again({ class: target.value }),
      ),
      menu(
        "Labeller",
        [["", "Every labeller"], ...found.labellers.map((name) => [name, name])],
        asked.by,
        ({ target }) => again({ by: target.value }),
      ),
    ),
    table(["Row", "Cells", "Label", "Given by"], found.rows.map(line)),
    actions(
      asked.start > 0 && button("Newer", () => again({ start: Math.max(asked.start - 50, 0) })),
      end < found.count && button("Older", () => again({ start: end })),
    ),
  );
}

async function review(show) {
  show(heading("Review"), quiet("Looking for doubtful labels…"));
  const found = await call("review");
  const line = (row) => {
    const settle = (label) => async () => {
      if (!(label ?? other.value)) return other.focus();
      await call("settle", { version: found.version, row: row.row, label: label ?? other.value });
      const next = answers.closest("article").nextElementSibling?.querySelector("button");
      answers.replaceChildren(status(["Saved as"]), chip(label ?? other.value));
      next?.focus();
    };
    const known = job.classes.map(({ name }) => name);
    const isDispute = !known.includes(row.label);
    const given = isDispute
      ? known.filter((name) => ` or ${row.label} or `.includes(` or ${name} or `))
      : [row.label];
    const other = menu(`Another class for row ${row.row}`, [
      ["", "Another class…"],
      ...classOptions(),
    ]);
    const answers = actions(
      ...given.map((name) => button(isDispute ? name : `Keep ${name}`, settle(name))),
      !isDispute && button(`Change to ${row.suggested}`, settle(row.suggested)),
      other,
      button("Use this", settle()),
    );
    return element("article", {}, quiet(`Row ${row.row}: ${row.why}`), card(row), answers);
  };
  show(
    heading("Review"),
    paragraphs([...found.said, ...(standing.agreement ?? [])]),
    found.rows.length
      ? quiet("Judge each row yourself: the model is often the one that is wrong.")
      : quiet("No label is left to look at."),
    found.rows.map(line),
    found.rows.length > 0 && button("Look for more", () => review(show)),
  );
}

async function classes(show, change) {
  const found = await call("classes", change);
  job.classes = found.classes;
  const make = (changed) => classes(show, changed);
  const line = ({ name, description, labels }) => {
    const place = element("div", { className: "actions" });
    const ask =
      (...how) =>
      () => {
        place.replaceChildren(form(...how));
        place.querySelector("input").focus();
      };
    const parts = (typed) =>
      typed
        .split(",")
        .map((each) => each.trim())
        .filter((each) => each && !known.includes(each));
    place.append(
      button(
        "Rename or merge",
        ask("A new name, or another class", "Rename", (to) => make({ rename: { [name]: to } })),
      ),
      labels
        ? button(
            "Split",
            ask("The new classes, with commas", "Split", (typed) =>
              make({ split: name, add: parts(typed) }),
            ),
          )
        : button("Remove", () => make({ remove: [name] })),
    );
    return [[chip(name), text("div", description, "quiet")], labels, place];
  };
  const known = found.classes.map(({ name }) => name);
  const question = ({ label, likely, said }) =>
    element(
      "article",
      {},
      element("p", {}, said),
      actions(
        likely &&
          button(likely === "?" ? "Take it for no label" : `Take it for ${likely}`, () =>
            make({ rename: { [label]: likely } }),
          ),
        button("Make it a class", () => make({ add: [label] })),
      ),
    );
  show(
    heading("Classes"),
    status([...found.said, ...(change?.split ? ["Those rows also come next under Label."] : [])]),
    found.questions.map(question),
    table(["Class", "Labels", "Change"], found.classes.map(line)),
    actions(
      form("A new class", "Add", (name) => make({ add: [name] })),
      found.canUndo && button("Undo the last change", () => make({ undo: true })),
    ),
  );
}

async function team(show, change) {
  const { links, isLocal } = await call("team", change);
  const line = ({ name, address }) => [
    text("span", name),
    element("input", {
      value: address,
      readOnly: true,
      className: "link",
      "aria-label": `Link of ${name}`,
      onfocus: ({ target }) => target.select(),
    }),
    button("Withdraw", () => team(show, { name, withdraw: true })),
  ];
  show(
    heading("Team"),
    paragraphs([
      "Each person gets a link of their own. It lets them label, and shows none of the columns that were left out.",
    ]),
    isLocal &&
      paragraphs(
        [
          "These links work only on this machine, or through an SSH tunnel. For others on your network, start fewfit label with --host.",
        ],
        "warning",
      ),
    links.length > 0 && table(["Name", "Link", "Change"], links.map(line)),
    form("A labeller's name", "Make a link", (name) => team(show, { name })),
    paragraphs(standing.agreement ?? []),
  );
}

function finish(show) {
  const [trained, exported] = [status(), status()];
  const busy = async (place, words, work) => {
    place.replaceChildren(quiet(words));
    let parts = [];
    try {
      parts = await work();
    } finally {
      place.replaceChildren(...parts);
    }
  };
  const train = async () => {
    const { said, file } = await call("fit", {});
    return [
      actions(
        element(
          "a",
          { href: "model.html", target: "_blank", className: "button" },
          "Open its page",
        ),
        element("a", { href: "model.fewfit", className: "button" }, "Download the model"),
      ),
      quiet(`It is saved as ${file}. For new rows, run: fewfit predict ${file} DATA`),
      ...Object.entries(said).flatMap(([title, sentences]) => [
        element("h3", {}, title),
        ...paragraphs(sentences),
      ]),
    ];
  };
  const download = (suffix) => () =>
    busy(exported, "Predicting the other rows…", async () => {
      const href = URL.createObjectURL(await (await fetched(`labelled.${suffix}`)).blob());
      element("a", {
        href,
        download: `${job.title.replace(/\.[^.]*$/, "")}-labelled.${suffix}`,
      }).click();
      return [];
    });
  const column = menu(
    "Column",
    job.columns.map((name) => [name, name]),
  );
  const leaveOut = async () => {
    await call("keys", { drop: [column.value] });
    location.reload();
  };
  show(
    heading("Finish"),
    paragraphs(standing.warnings ?? [], "warning"),
    paragraphs(standing.verdict ?? []),
    element("h2", {}, "The table"),
    paragraphs(["Your table, with each label, who gave it, and a prediction for every other row."]),
    actions(
      button("Download as CSV", download("csv"), "main"),
      button("Download for Excel", download("xlsx")),
      job.isRis && button("Download as RIS", download("ris")),
    ),
    exported,
    standing.methods?.length > 0 && element("h2", {}, "For your methods"),
    paragraphs(standing.methods ?? []),
    element("h2", {}, "The model"),
    actions(button("Train the model", () => busy(trained, "Training…", train), "main")),
    trained,
    element("h2", {}, "Leave a column out"),
    paragraphs([
      "Do that if it gives the answer away, or is private. Neither labellers nor the model then see it.",
    ]),
    actions(column, button("Leave it out", leaveOut)),
  );
}

export const views = { labels, review, classes, team, finish };
