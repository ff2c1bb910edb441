// Two refs: how far apart they are, what would stop a merge, and what differs.
import { changes, title } from "./changes.js";
import { ask, counted, el, go, later, link, refField, refLabel, short } from "./dom.js";
import { growingGrid } from "./grid.js";
import { keepScroll } from "./memory.js";

function obstacle({ conflict, name, message, table }, names, { from, to }) {
  const load = (limit) => ask("conflicts", { from, to, schema: table.schema, name: table.name, limit });
  const heading = () => title(table ?? { name });
  const sides = { source: names.to, target: names.from };
  return el(
    "div.card.obstacle",
    {},
    el("div.heading", {}, heading(), el("span.pill.removed", {}, conflict ? "conflict" : "check fails")),
    el("p.reason", {}, message),
    table && growingGrid(load, { name: [from, to, table.id], title: heading, hideEmpty: true, sides }),
  );
}

function verdict({ outcome, obstacles }, names, distance) {
  const [from, to] = [el("bdi", {}, names.from), el("bdi", {}, names.to)];
  if (outcome === "NO_BRANCH") return el("p.verdict", {}, "Only a branch can be merged into, so conflicts with ", from, " are not looked for.");
  if (outcome === "ALREADY_MERGED") return el("p.verdict", {}, to, " has nothing that ", from, " lacks.");
  if (outcome === "LANDS") return el("p.verdict.added", {}, to, " merges into ", from, " with no conflict, and no check fails.");
  const conflicts = obstacles.filter((one) => one.conflict).length;
  const checks = obstacles.length - conflicts;
  const reasons = [conflicts > 0 && counted(conflicts, "conflict"), checks > 0 && counted(checks, "failing check")];
  return [
    el("p.verdict.removed", {}, to, " cannot be merged into ", from, `: ${reasons.filter(Boolean).join(", ")}.`),
    ...obstacles.map((one) => obstacle(one, names, distance)),
  ];
}

/** A name is looked up once, and all else is asked by hash, so that every part of the page is about the same commits. */
function comparison(distance, names, refs, differences) {
  const { from, to, bases } = distance;
  const label = (name) => refLabel(refs.find((ref) => ref.name === name) ?? { name, type: "commit" });
  const baseLinks = bases.map((commit) => el("a.hash", { href: link("history", { commit }) }, short(commit)));
  return [
    el(
      "p.facts",
      {},
      el("span", {}, label(names.to), ` is ${counted(distance.ahead, "commit")} ahead of `, label(names.from), ` and ${distance.behind.toLocaleString()} behind`),
      el("span", {}, bases.length > 1 ? "parted at the merge of " : "parted at ", baseLinks),
    ),
    later(ask("merge", { into: names.from, from, to }), (answer) => verdict(answer, names, distance)),
    differences,
  ];
}

export class CompareView {
  #start;
  #names;
  #all;
  #distance;
  #differences = el("div");

  constructor({ start, refs }, parameters) {
    const { from = start } = parameters;
    const other = refs.find(({ name, type }) => name !== from && type === "branch");
    const { to = other?.name ?? from } = parameters;
    this.#start = start;
    this.#names = { from, to };
    this.#all = parameters.all;
    const bar = el(
      "div.bar",
      {},
      refField("Target", from, (ref) => go("compare", { from: ref, to, all: this.#all })),
      el("button", { title: "Swap", onclick: () => go("compare", { from: to, to: from, all: this.#all }) }, "⇄"),
      refField("Source", to, (ref) => go("compare", { from, to: ref, all: this.#all })),
    );
    const render = (distance) => {
      this.#distance = distance;
      this.#showDifferences();
      return comparison(distance, this.#names, refs, this.#differences);
    };
    const column = el("div.column", {}, bar, later(ask("distance", this.#names), render));
    this.node = keepScroll(el("section.pane", {}, column), "compare", from, to);
  }

  /** Switches between the two kinds of difference without trying the merge again. */
  update({ from = this.#start, to = this.#names.to, all }) {
    if (!this.#distance || from !== this.#names.from || to !== this.#names.to || all === this.#all) return false;
    this.#all = all;
    this.#showDifferences();
    return true;
  }

  #showDifferences() {
    const { from, to } = this.#names;
    const choice = (text, all) =>
      el("a", { href: link("compare", { from, to, all }), "aria-current": String(Boolean(all) === Boolean(this.#all)) }, text);
    const isMixed = this.#all && this.#distance.behind > 0;
    const span = { from: this.#distance.from, to: this.#distance.to, sinceBase: !this.#all };
    this.#differences.replaceChildren(
      el("nav.switch", {}, choice(`What ${to} changed`), choice("All differences", true)),
      isMixed ? el("p.facts", {}, `What ${from} did since they parted shows in reverse here: its new rows as removed.`) : "",
      changes(span, this.#all ? "Nothing differs." : `${to} has changed no row and no definition.`),
    );
  }
}
