// Draws rows: a table's own, changed ones, and those in conflict.
import { counted, el, later, problem } from "./dom.js";
import { inspect } from "./inspector.js";
import { keepScroll, recall, remember } from "./memory.js";
import { cell } from "./text.js";

const LIMITS = [50, 400, 2000];
const LONGEST_CELL = 120;
const SIGNS = { from: "−", to: "+" };

function header(column, { sorting, sortBy }) {
  const { sort, descending } = sorting?.() ?? {};
  const isSorted = sort === column.name;
  const name = sortBy
    ? el("button.name", { title: "Sort", onclick: () => sortBy(column.name) }, column.name, isSorted && (descending ? " ↓" : " ↑"))
    : el("span.name", {}, column.name);
  return el(
    `th.${column.number ? "number" : ""}.${column.marked ? "changed" : ""}`,
    { scope: "col", "aria-sort": isSorted && (descending ? "descending" : "ascending") },
    name,
    column.key && el("span.key", { title: "Primary key" }, "key"),
    column.note && el("span.note", {}, column.note),
    el("small", {}, column.type),
  );
}

function body(row, grid, options) {
  const line = (version) =>
    el(
      `tr.${version.side}`,
      {},
      version.side && el("th.side", { scope: "row" }, options.sides?.[version.side] ?? SIGNS[version.side] ?? version.side),
      version.absence
        ? el("td.null", { colspan: grid.columns.length }, version.absence)
        : grid.columns.map((column, index) => cell(row, version, index, column, LONGEST_CELL)),
    );
  const open = () => inspect(row, grid, options);
  const onclick = () => getSelection().isCollapsed && open();
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    open();
  };
  return el("tbody", { tabindex: 0, onclick, onkeydown }, row.versions.map(line));
}

/** Names the columns that rows differ in, each with a button that brings it into sight. */
function legend(grid, headers, isConflict) {
  const buttons = grid.columns.flatMap((column, index) => {
    const onclick = () => headers[index].scrollIntoView({ block: "nearest", inline: "center" });
    const count = column.modified > 0 && el("span.quiet", {}, ` ${counted(column.modified, "row")}`);
    return column.marked ? [el("button", { onclick }, el("bdi", {}, column.name), count)] : [];
  });
  const isKeyed = grid.columns.some((column) => column.modified > 0);
  const lead = isConflict ? "In conflict" : isKeyed ? "Changed" : "No key pairs these rows. Similar ones differ in";
  const aside = isConflict && el("span.aside", {}, el("span.conflicting", {}, "conflict"), el("span.marked", {}, "other edit"));
  return buttons.length > 0 && el("p.legend", {}, el("span", {}, lead), buttons, aside);
}

function draw(grid, options) {
  const headers = grid.columns.map((column) => header(column, options));
  const sided = grid.rows.some((row) => row.kind);
  const table = el(
    "table.grid",
    {},
    el("thead", {}, el("tr", {}, sided && el("th.side"), headers)),
    grid.rows.map((row) => body(row, grid, options)),
  );
  return [legend(grid, headers, Boolean(options.sides)), keepScroll(el("div.scroll", {}, table), ...options.name)];
}

/**
 * Shows what `load(limit)` gives, and offers more rows while there are some. `options.name` says whose
 * rows they are. The node's `refresh()` loads them again, and leaves the old ones in place meanwhile.
 */
export function growingGrid(load, options) {
  let step = recall("step", ...options.name) ?? 0;
  let turn = 0;
  const render = (grid) => {
    if (grid.rows.length === 0 && options.hideEmpty) return [];
    const next = step + 1;
    const grow = () => {
      step = next;
      remember(step, "step", ...options.name);
      place.refresh();
    };
    const rest = next < LIMITS.length ? el("button", { onclick: grow }, "Show more") : "SQL reaches the others.";
    const count = grid.rows.reduce((sum, row) => sum + (row.kind === "similar" ? 2 : 1), 0);
    return [...draw(grid, options), grid.more && el("p.more", {}, `The first ${counted(count, "row")}. `, rest)];
  };
  const place = el("div", {}, later(load(LIMITS[step]), render));
  place.refresh = async () => {
    const own = ++turn;
    place.ariaBusy = true;
    const content = await load(LIMITS[step]).then(render, (error) => [problem(error)]);
    if (own !== turn) return;
    place.replaceChildren(...content.filter(Boolean));
    place.ariaBusy = null;
  };
  return place;
}
