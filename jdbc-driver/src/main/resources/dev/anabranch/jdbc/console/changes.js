// The objects that differ between two commits, each with its definition and its rows.
import { ask, el, later } from "./dom.js";
import { growingGrid } from "./grid.js";
import { recall, remember } from "./memory.js";
import { marked } from "./text.js";

const OPEN_AT_FIRST = 4;
const ROWS_AT_FIRST = 50;
const LONGEST_INLINE = 60;
const KINDS = [["added", "+"], ["modified", "~"], ["removed", "−"]];

export function title({ kind, schema, name }) {
  return el(
    "span.title",
    {},
    schema && el("span.quiet", {}, `${schema}.`),
    el("bdi", {}, name),
    kind && kind !== "table" && el("span.quiet", {}, ` ${kind}`),
  );
}

function counts(change) {
  const count = ([kind, sign]) =>
    change[kind] > 0 && el(`span.${kind}`, { title: `rows ${kind}` }, sign + change[kind].toLocaleString());
  return el("span.counts", {}, KINDS.map(count));
}

/** A removed line that is followed by an added one is compared with it. */
function nodes(lines, tag) {
  return lines.map(({ side, text }, index) => {
    const neighbour = side && lines[index + (side === "from" ? 1 : -1)];
    const other = neighbour?.side && neighbour.side !== side ? neighbour.text : null;
    return el(`${tag}.${side}`, {}, marked(text, other));
  });
}

function definition({ change, definition: parts }) {
  if (change === "added" || change === "removed") return el("div.text.statement", {}, nodes(parts[0].lines, "pre"));
  const item = ({ part, name, change, lines }) => {
    const isShort = new Set(lines.map(({ side }) => side)).size === lines.length && lines.every(({ side, text }) => side && text.length <= LONGEST_INLINE);
    const [first, second] = nodes(lines, "code");
    return el(
      "li",
      {},
      el(`span.pill.${change}`, {}, change),
      el("span.part", {}, part, name !== undefined && [" ", el("b", {}, name)]),
      isShort ? el("div", {}, first, second && " → ", second) : el("div.text", {}, nodes(lines, "pre")),
    );
  };
  return parts.length > 0 && el("ul.definition", {}, parts.map(item));
}

/** Where the first rows may hide a whole kind of change, offers each kind by itself. */
function rows(change, span, name) {
  const kinds = KINDS.map(([kind]) => kind).filter((kind) => change[kind] > 0);
  if (kinds.length === 0) return change.subject.kind === "table" && el("p.more", {}, "No row differs.");
  const isMixed = kinds.length > 1 && change.added + change.modified + change.removed > ROWS_AT_FIRST;
  const place = el("div");
  const show = (only) => {
    remember(only, "only", ...name);
    const choice = (text, kind) => el("button", { "aria-pressed": String(kind === only), onclick: () => show(kind) }, text);
    const choices = kinds.map((kind) => choice(`${change[kind].toLocaleString()} ${kind}`, kind));
    const load = (limit) => ask("changes", { ...span, id: change.subject.id, only, limit });
    const grid = growingGrid(load, { name: [...name, only], title: () => title(change.subject) });
    place.replaceChildren(...(isMixed ? [el("nav.switch", {}, choice("All rows", ""), choices)] : []), grid);
  };
  show(recall("only", ...name) ?? "");
  return place;
}

/** Rows are fetched when a card is first opened. */
function card(change, opensAtFirst, span) {
  const name = [span, change.subject.id];
  const oldName = change.change === "renamed" && change.definition[0].lines[0].text;
  const details = el(
    "details.card",
    { open: recall("open", ...name) ?? opensAtFirst },
    el(
      "summary",
      {},
      title(change.subject),
      el(`span.pill.${change.change}`, {}, change.change),
      oldName && el("span.quiet", {}, "was ", el("bdi", {}, oldName)),
      change.rebuilt && el("span.pill", { title: "Created anew under the same name" }, "rebuilt"),
      change.change === "modified" && change.subject.kind === "table" && change.definition.length > 0 && el("span.pill", {}, "definition"),
      counts(change),
    ),
  );
  const fill = () => {
    if (!details.open || details.childElementCount > 1) return;
    details.append(...[definition(change), rows(change, span, name)].filter(Boolean));
  };
  details.addEventListener("toggle", () => {
    remember(details.open, "open", ...name);
    fill();
  });
  fill();
  return details;
}

/** `span` has the hashes `from` and `to`, and `sinceBase` for only what `to` did since they parted. */
export function changes(span, nothing) {
  return later(ask("diff", span), (all) =>
    all.length === 0 ? el("p.empty", {}, nothing) : all.map((change, index) => card(change, index < OPEN_AT_FIRST, span)),
  );
}
