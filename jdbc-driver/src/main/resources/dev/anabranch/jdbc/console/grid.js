// Draws rows: a table's own, changed ones, and those in conflict.
import { el, later } from "./dom.js";

const LIMITS = [50, 400, 2000];
const SIGNS = { from: "−", to: "+" };

function header(column, index, { sort, sortBy }) {
  const arrow = Math.abs(sort) === index + 1 ? (sort > 0 ? " ↑" : " ↓") : "";
  const name = sortBy
    ? el("button.name", { title: "Sort", onclick: () => sortBy(index + 1) }, column.name + arrow)
    : el("span.name", {}, column.name);
  return el(
    column.number ? "th.number" : "th",
    { scope: "col" },
    name,
    column.key && el("span.key", { title: "Primary key" }, "key"),
    column.note && el("span.note", {}, column.note),
    el("small", {}, column.type.toLowerCase()),
  );
}

function cells(version, columns) {
  if (version.cells.length === 0) return el("td.null", { colspan: columns.length }, "deleted");
  return version.cells.map((text, index) => {
    const cell = el("td", { title: text?.length > 40 && text }, text ?? "null");
    cell.classList.toggle("null", text === null);
    cell.classList.toggle("number", columns[index].number);
    cell.classList.toggle("marked", version.marked.includes(index));
    return cell;
  });
}

/** A side that lacks the row is worth a line only where that is its half of a conflict. */
const isShown = (version) => version.cells.length > 0 || ["source", "target"].includes(version.side);

function table(grid, options) {
  const sided = grid.rows.some((row) => row.kind);
  const label = (side) => options.sides?.[side] ?? SIGNS[side] ?? side;
  const line = (version) =>
    el(
      `tr.${version.side}`,
      {},
      sided && el("th.side", { scope: "row" }, label(version.side)),
      cells(version, grid.columns),
    );
  const headers = grid.columns.map((column, index) => header(column, index, options));
  return el(
    "div.scroll",
    {},
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, sided && el("th.side"), headers)),
      grid.rows.map((row) => el("tbody", {}, row.versions.filter(isShown).map(line))),
    ),
  );
}

/** Shows what `load(limit)` gives, and offers more rows while there are some. */
export function growingGrid(load, options = {}, step = 0) {
  const place = later(load(LIMITS[step]), (grid) => {
    if (grid.rows.length === 0 && options.hideEmpty) return [];
    const grow = () => place.replaceWith(growingGrid(load, options, step + 1));
    const rest =
      step + 1 < LIMITS.length
        ? el("button", { onclick: grow }, "Show more")
        : "SQL reaches the others.";
    const shown = `The first ${grid.rows.length.toLocaleString()} rows. `;
    return [table(grid, options), grid.more && el("p.more", {}, shown, rest)];
  });
  return place;
}
