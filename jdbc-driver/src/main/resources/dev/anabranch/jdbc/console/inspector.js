// One row in full, a line for each column, and the commits that changed it.
import { ask, BRIEF_TIME, el, later, link, short } from "./dom.js";
import { cell } from "./text.js";

const SIDES = { from: "before", to: "after" };

/** The given columns of a row, with its versions side by side. */
function upright(row, columns, indexes, sides) {
  const line = (index) =>
    el(
      "tr",
      {},
      el("th", { scope: "row", title: columns[index].type }, columns[index].name),
      row.versions.map((version) => {
        if (version.absence) return index === indexes[0] && el("td.null", { rowspan: indexes.length }, version.absence);
        const node = cell(row, version, index, columns[index]);
        if (version.side) node.classList.add(version.side);
        return node;
      }),
    );
  const headings = row.versions.map(({ side }) => el("th", { scope: "col" }, sides?.[side] ?? SIDES[side] ?? side));
  return el(
    "table.upright",
    {},
    sides && row.kind && el("thead", {}, el("tr", {}, el("th"), headings)),
    el("tbody", {}, indexes.map(line)),
  );
}

function values(row, columns) {
  if (row.kind !== "modified") return el("details", {}, el("summary", {}, "Values"), upright(row, columns, [...columns.keys()]));
  const changed = row.versions[0].marked;
  return changed.length > 0 ? upright(row, columns, changed) : el("p.facts", {}, "In a column or a field that has since been dropped.");
}

function step({ commit, author, time, message, row }, columns) {
  return el(
    "li",
    {},
    el(commit ? "a.subject" : "span.subject", { href: commit && link("history", { commit }), title: message }, message),
    el(
      "p.facts",
      {},
      el(`span.pill.${row.kind}`, {}, row.kind),
      commit && el("span", {}, el("span.hash", {}, short(commit)), el("b", {}, author), `, ${BRIEF_TIME.format(time)}`),
    ),
    values(row, columns),
  );
}

function trail({ side, commit, schema, name }, key, sides) {
  const render = ({ columns, steps, more }) => [
    el("ol.trail", {}, steps.map((one) => step(one, columns))),
    more && el("p.more", {}, "Only the newest changes are shown. table_changes gives them all."),
    steps.length === 0 && el("p.empty", {}, "No commit has changed a row with this key."),
  ];
  const parts = Object.entries(key).map(([column, value]) => [`key.${column}`, value]);
  return [
    el("h2", {}, "History ", side ? ["on ", el("bdi", {}, sides[side])] : ["up to ", el("span.hash", {}, short(commit))]),
    later(ask("trail", { ref: commit, schema, name }, parts), render),
  ];
}

export function inspect(row, grid, { title, sides }) {
  const hasKey = Object.keys(row.key).length > 0;
  const dialog = el(
    "dialog",
    { "aria-label": "One row", onclose: () => dialog.remove(), onclick: ({ target }) => target === dialog && dialog.close() },
    el(
      "div.sheet",
      {},
      el("div.heading", {}, title(), el("button", { onclick: () => dialog.close() }, "Close")),
      upright(row, grid.columns, [...grid.columns.keys()], sides ?? {}),
      hasKey
        ? grid.origins.flatMap((one) => trail(one, row.key, sides))
        : el("p.more", {}, "This row has no primary key, by which to follow it through the history."),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
