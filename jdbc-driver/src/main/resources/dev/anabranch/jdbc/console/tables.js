// The tables and views at a ref, and the rows of the chosen one.
import { title } from "./changes.js";
import { ask, counted, el, go, later, link, refField } from "./dom.js";
import { growingGrid } from "./grid.js";
import { keepScroll, recall, remember } from "./memory.js";

const MOST_LISTED = 500;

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
  #start;
  #place;
  #sorting;
  #chosen;
  #grid;

  constructor({ start }, { ref = start, schema, name, sort, descending }) {
    this.#start = start;
    this.#place = { ref, schema, name };
    this.#sorting = { sort, descending };
    const list = el("nav.relations");
    const search = el("input", { type: "search", placeholder: "Find a table", "aria-label": "Find a table", value: recall("search") });
    const content = later(ask("tables", { ref }), (relations) => {
      this.#chosen = name ? relations.find((one) => one.schema === schema && one.name === name) : relations[0];
      const show = () => {
        remember(search.value, "search");
        list.replaceChildren(...listing(ref, relations, this.#chosen, search.value));
      };
      search.addEventListener("input", show);
      show();
      keepScroll(list, "relations");
      if (this.#chosen) return this.#rows(ref, this.#chosen);
      return el("p.empty", {}, name ? `There is no ${schema}.${name} at ${ref}.` : `There are no tables at ${ref}.`);
    });
    const bar = el("div.bar", {}, refField("At", ref, (to) => go("tables", { ...this.#place, ref: to, ...this.#sorting })), search);
    const pane = keepScroll(el("section.pane", {}, content), "tables", this.#place);
    this.node = el("div.split", {}, el("aside", {}, bar, list), pane);
  }

  /** Takes another order of the same rows in place. */
  update({ ref = this.#start, schema, name, sort, descending }) {
    if (!this.#grid || ref !== this.#place.ref || schema !== this.#chosen.schema || name !== this.#chosen.name) return false;
    this.#place = { ref, schema, name };
    this.#sorting = { sort, descending };
    this.#grid.refresh();
    return true;
  }

  #rows(ref, { schema, name, sql }) {
    const count = el("span.quiet");
    const notice = el("span.pill.modified", { hidden: true });
    const load = async (limit) => {
      const { sort } = this.#sorting;
      const sample = await ask("rows", { ref, schema, name, ...this.#sorting, limit });
      if (sample.count) count.textContent = counted(sample.count, "row");
      notice.hidden = !sort || sample.grid.columns.some((column) => column.name === sort);
      notice.textContent = notice.hidden ? "" : `Not sorted: there is no column ${sort} here`;
      return sample.grid;
    };
    const sortBy = (sort) =>
      go("tables", { ref, schema, name, sort, descending: sort === this.#sorting.sort && !this.#sorting.descending });
    const heading = () => title({ kind: sql ? "view" : "table", schema, name });
    this.#grid = growingGrid(load, { name: [ref, schema, name], title: heading, sorting: () => this.#sorting, sortBy });
    return [
      el("h1", {}, heading()),
      el("p.facts", {}, el("span", {}, "at ", el("b", {}, ref)), count, notice),
      el("div.card", {}, sql && el("pre", {}, sql), this.#grid),
    ];
  }
}
