// The commit graph, and the chosen commit beside it. Only the rows in sight are in the page.
import { changes } from "./changes.js";
import { ask, el, go, later, link, problem, refField, short } from "./dom.js";
import { drawRow, Lanes, ROW_HEIGHT } from "./lanes.js";

const SPARE_ROWS = 10;
const ROWS_AHEAD = 100;
const MOST_LABELS = 3;
const BRIEF_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const FULL_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

function labels(refs = [], most = refs.length) {
  return [
    ...refs.slice(0, most).map(({ name, type }) => el(`span.ref.${type}`, { title: `${type} ${name}` }, name)),
    refs.length > most && el("span.ref", {}, `+${refs.length - most}`),
  ];
}

function details(commit, refs, ref) {
  const parentLink = (hash) => el("a.hash", { href: link("history", { ref, commit: hash }) }, short(hash));
  return [
    el("h1", {}, commit.message),
    el(
      "p.facts",
      {},
      labels(refs),
      el("span", {}, el("b", {}, commit.author), `, ${FULL_TIME.format(commit.time)}`),
      commit.checksSkipped && el("span.pill.removed", {}, "checks skipped"),
    ),
    el(
      "p.facts",
      {},
      el("span.hash", {}, commit.hash),
      commit.parents.length > 0 && el("span", {}, "after ", commit.parents.map(parentLink)),
      el("a", { href: link("tables", { ref: short(commit.hash) }) }, "Browse tables"),
    ),
    commit.parents.length === 0
      ? el("p.empty", {}, "This is the first commit.")
      : changes(commit.parents[0], commit.hash, "This commit changes no row and no definition."),
  ];
}

export class HistoryView {
  #ref;
  #refsAt = new Map();
  #lanes;
  #rows = [];
  #drawn = new Map();
  #next;
  #chosen;
  #canvas = el("div.canvas");
  #list = el("div.commits", { tabindex: 0, "aria-label": "Commits" }, this.#canvas);
  #pane = el("section.pane");

  constructor({ refs }, { ref = "", commit }) {
    this.#ref = ref;
    for (const one of refs) {
      if (!this.#refsAt.has(one.hash)) this.#refsAt.set(one.hash, []);
      this.#refsAt.get(one.hash).push(one);
    }
    this.#lanes = new Lanes(ref ? null : refs.find(({ name }) => name === "main").hash);
    const filter = refField("History of", ref, (to) => go("history", { ref: to }), "all branches and tags");
    this.node = el("div.split.wide", {}, el("aside", {}, el("div.bar", {}, filter), this.#list), this.#pane);
    this.#list.addEventListener("scroll", () => this.#draw());
    this.#list.addEventListener("keydown", (event) => this.#step(event));
    new ResizeObserver(() => this.#draw()).observe(this.#list);
    if (commit) this.#choose(commit);
    this.#load({ ref });
  }

  /** Takes a new address without losing the place in the list, if it is for the same history. */
  update({ ref = "", commit }) {
    if (ref !== this.#ref || !commit) return false;
    this.#choose(commit);
    return true;
  }

  async #load(parameters) {
    this.#next = null;
    try {
      const page = await ask("log", parameters);
      for (const commit of page.commits) this.#rows.push({ commit, place: this.#lanes.place(commit) });
      this.#next = page.next;
      this.#canvas.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
      if (!this.#chosen) this.#choose(page.commits[0].hash);
      this.#canvas.replaceChildren();
      this.#drawn.clear();
      this.#draw();
    } catch (error) {
      this.#list.append(problem(error));
    }
  }

  #choose(hash) {
    this.#chosen = hash;
    const render = (commit) => details(commit, this.#refsAt.get(commit.hash), this.#ref);
    this.#pane.replaceChildren(later(ask("commit", { ref: hash }), render));
    this.#draw();
  }

  #step(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const index = this.#rows.findIndex(({ commit }) => commit.hash === this.#chosen) + direction;
    if (!this.#rows[index]) return;
    this.#list.focus();
    this.#drawn.get(index)?.scrollIntoView({ block: "nearest" });
    location.replace(link("history", { ref: this.#ref, commit: this.#rows[index].commit.hash }));
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#list;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.#rows.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    for (const [index, node] of this.#drawn) {
      if (index >= first && index < end) continue;
      node.remove();
      this.#drawn.delete(index);
    }
    for (let index = first; index < end; index++) {
      if (!this.#drawn.has(index)) this.#drawn.set(index, this.#canvas.appendChild(this.#row(index)));
      this.#drawn.get(index).ariaCurrent = this.#rows[index].commit.hash === this.#chosen;
    }
    if (this.#next && end + ROWS_AHEAD > this.#rows.length) this.#load({ after: this.#next });
  }

  #row(index) {
    const { commit, place } = this.#rows[index];
    const row = el(
      "a.commit",
      { href: link("history", { ref: this.#ref, commit: commit.hash }), tabindex: -1 },
      drawRow(place, this.#lanes.width),
      el(
        "span.lines",
        {},
        el("span.subject", {}, labels(this.#refsAt.get(commit.hash), MOST_LABELS), commit.message),
        el("small", {}, el("span.hash", {}, short(commit.hash)), el("bdi", {}, commit.author), ` · ${BRIEF_TIME.format(commit.time)}`),
      ),
    );
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  }
}
