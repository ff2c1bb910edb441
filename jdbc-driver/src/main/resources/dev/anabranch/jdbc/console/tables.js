// The tables and views at a ref, and the rows of the chosen one.
import { title } from "./changes.js";
import { ask, counted, el, go, later, link, refField } from "./dom.js";
import { growingGrid } from "./grid.js";

const MOST_LISTED = 500;

function rows(ref, { schema, name, sql }, sort) {
  const count = el("span.quiet");
  const load = async (limit) => {
    const sample = await ask("rows", { ref, schema, name, sort, limit });
    if (sample.count) count.textContent = counted(sample.count, "row");
    return sample.grid;
  };
  const sortBy = (column) => go("tables", { ref, schema, name, sort: column === sort ? -column : column });
  return [
    el("h1", {}, title({ kind: sql ? "view" : "table", schema, name })),
    el("p.facts", {}, el("span", {}, "at ", el("b", {}, ref)), count),
    el("div.card", {}, sql && el("pre", {}, sql), growingGrid(load, { sort, sortBy })),
  ];
}

function listing(ref, relations, chosen, wanted) {
  const found = relations.filter(({ schema, name }) =>
    `${schema}.${name}`.toLowerCase().includes(wanted.toLowerCase()),
  );
  const entries = found.slice(0, MOST_LISTED).flatMap((relation, index) => {
    const { schema, name, sql } = relation;
    const attributes = { href: link("tables", { ref, schema, name }), "aria-current": String(relation === chosen) };
    return [
      schema !== found[index - 1]?.schema && el("h2", {}, schema),
      el("a", attributes, name, sql && el("span.quiet", {}, " view")),
    ];
  });
  const hidden = found.length - MOST_LISTED;
  return [...entries, hidden > 0 && el("p.more", {}, `${hidden} more. Type to narrow them.`)].filter(Boolean);
}

export class TablesView {
  constructor({ start }, { ref = start, schema, name, sort = 0 }) {
    const list = el("nav.relations");
    const search = el("input", { type: "search", placeholder: "Find a table", "aria-label": "Find a table" });
    const content = later(ask("tables", { ref }), (relations) => {
      const chosen = name ? relations.find((one) => one.schema === schema && one.name === name) : relations[0];
      const show = () => list.replaceChildren(...listing(ref, relations, chosen, search.value));
      search.addEventListener("input", show);
      show();
      if (chosen) return rows(ref, chosen, Number(sort));
      return el("p.empty", {}, name ? `There is no ${schema}.${name} at ${ref}.` : `There are no tables at ${ref}.`);
    });
    const bar = el("div.bar", {}, refField("At", ref, (to) => go("tables", { ref: to, schema, name })), search);
    this.node = el("div.split", {}, el("aside", {}, bar, list), el("section.pane", {}, content));
  }
}
