// Shows a value beside its other version, so that the difference can be found.
import { el } from "./dom.js";

const SHORTEST_MARKED = 16;

/** How many characters both texts start with, and how many of the rest they end with. */
function shared(one, other) {
  const most = Math.min(one.length, other.length);
  let head = 0;
  while (head < most && one[head] === other[head]) head++;
  let tail = 0;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
}

/**
 * The nodes of a text, with a mark on the part in which it differs from `other`, if that part is small.
 * A text of more than `most` characters is cut around that part.
 */
export function marked(text, other, most = Infinity) {
  if (text.length <= most && !other) return [text];
  const own = [...text];
  const others = [...(other ?? "")];
  const [head, tail] = other && other !== text ? shared(own, others) : [0, 0];
  const longest = Math.max(own.length, others.length);
  const start = longest > most && head > most / 2 ? head - Math.floor(most / 4) : 0;
  const end = start + most;
  const part = (from, to) => own.slice(Math.max(from, start), Math.min(to, end)).join("");
  const middle = part(head, own.length - tail);
  const isSmall = longest >= SHORTEST_MARKED && 2 * (head + tail) >= Math.min(own.length, others.length) && head + tail > 0;
  const cut = () => el("span.cut", { title: "Click the row to read all of it" }, "…");
  return [
    start > 0 && cut(),
    part(0, head),
    isSmall && middle ? el("mark", {}, middle) : middle,
    part(own.length - tail, own.length),
    end < own.length && cut(),
  ];
}

/** The cell of one version of a row. */
export function cell(row, version, index, column, most) {
  const text = version.cells[index];
  const isMarked = version.marked.includes(index);
  const other = isMarked ? row.versions.find((one) => one !== version && one.cells.length > 0)?.cells[index] : null;
  const node = el("td", {}, el("bdi", {}, text === null ? "null" : marked(text, other, most)));
  node.classList.toggle("null", text === null);
  node.classList.toggle("number", column.number);
  node.classList.toggle("long", text?.length > 24 && /VARCHAR|CHAR|JSON|BINARY|</.test(column.type));
  node.classList.toggle("marked", isMarked);
  node.classList.toggle("conflicting", version.conflicting.includes(index));
  return node;
}
