// The objects that differ between two commits, each with its rows.
import { ask, el, later } from "./dom.js";
import { growingGrid } from "./grid.js";

const OPEN_AT_FIRST = 4;

export function title({ kind, schema, name }) {
  return el(
    "span.title",
    {},
    schema && el("span.quiet", {}, `${schema}.`),
    name,
    kind !== "table" && el("span.quiet", {}, ` ${kind}`),
  );
}

function counts({ added, removed, modified }) {
  const count = (kind, sign, rows) =>
    rows > 0 && el(`span.${kind}`, { title: `rows ${kind}` }, sign + rows.toLocaleString());
  return el(
    "span.counts",
    {},
    count("added", "+", added),
    count("modified", "~", modified),
    count("removed", "−", removed),
  );
}

function body(change, from, to) {
  const { kind, schema, name } = change.subject;
  if (kind === "table") {
    return [growingGrid((limit) => ask("changes", { from, to, schema, name, limit }))];
  }
  return [
    change.sqlBefore && el("pre.from", {}, change.sqlBefore),
    change.sqlAfter && el("pre.to", {}, change.sqlAfter),
  ].filter(Boolean);
}

/** Rows are fetched when a card is first opened. */
function card(change, open, from, to) {
  const details = el(
    "details.card",
    { open },
    el("summary", {}, title(change.subject), el(`span.pill.${change.change}`, {}, change.change), counts(change)),
  );
  const fetchRows = () => details.append(...body(change, from, to));
  if (open) fetchRows();
  else details.addEventListener("toggle", fetchRows, { once: true });
  return details;
}

export function changes(from, to, nothing) {
  return later(ask("diff", { from, to }), (all) =>
    all.length === 0
      ? el("p.empty", {}, nothing)
      : all.map((change, index) => card(change, index < OPEN_AT_FIRST, from, to)),
  );
}
