// Two refs: how far apart they are, what would stop a merge, and what differs.
import { changes, title } from "./changes.js";
import { ask, counted, el, go, later, link, refField, short } from "./dom.js";
import { growingGrid } from "./grid.js";

function obstacle({ status, message, subject }, from, to) {
  const isConflict = status === "CONFLICT";
  const load = (limit) => ask("conflicts", { from, to, schema: subject.schema, name: subject.name, limit });
  return el(
    "div.card",
    {},
    el("div.heading", {}, subject && title(subject), el("span.pill.removed", {}, isConflict ? "conflict" : "check fails")),
    el("p.reason", {}, message),
    isConflict && subject?.keyed && growingGrid(load, { hideEmpty: true, sides: { source: to, target: from } }),
  );
}

function verdict(from, to, refs) {
  if (!refs.some(({ name, type }) => name === from && type === "branch")) {
    return el("p.verdict", {}, `Only a branch can be merged into, so conflicts with ${from} are not looked for.`);
  }
  return later(ask("merge", { from, to }), (obstacles) =>
    obstacles.length === 0
      ? el("p.verdict.added", {}, `${to} merges into ${from} with no conflict, and no check fails.`)
      : [
          el("p.verdict.removed", {}, `${to} cannot be merged into ${from} as it is.`),
          ...obstacles.map((one) => obstacle(one, from, to)),
        ],
  );
}

function comparison(distance, { from, to, since }, refs) {
  const choice = (text, value) =>
    el("a", { href: link("compare", { from, to, since: value }), "aria-current": String(since === value) }, text);
  return [
    el(
      "p.facts",
      {},
      el("span", {}, el("b", {}, to), ` is ${counted(distance.ahead, "commit")} ahead and ${distance.behind.toLocaleString()} behind`),
      el("span", {}, "parted at ", el("a.hash", { href: link("history", { commit: distance.base }) }, short(distance.base))),
    ),
    distance.ahead > 0 && verdict(from, to, refs),
    el("nav.switch", {}, choice("All differences", undefined), choice(`Only what ${to} changed`, "base")),
    changes(since ? distance.base : distance.from, distance.to, "Nothing differs."),
  ];
}

export class CompareView {
  constructor({ start, refs }, parameters) {
    const { from = start, since } = parameters;
    const other = refs.find(({ name, type }) => name !== from && type === "branch");
    const { to = other?.name ?? from } = parameters;
    const bar = el(
      "div.bar",
      {},
      refField("From", from, (ref) => go("compare", { from: ref, to, since })),
      el("button", { title: "Swap", onclick: () => go("compare", { from: to, to: from, since }) }, "⇄"),
      refField("To", to, (ref) => go("compare", { from, to: ref, since })),
    );
    const render = (distance) => comparison(distance, { from, to, since }, refs);
    this.node = el("section.pane", {}, el("div.column", {}, bar, later(ask("distance", { from, to }), render)));
  }
}
