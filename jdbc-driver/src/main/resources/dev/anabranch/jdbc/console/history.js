// The commit graph, and the chosen commit beside it. Only the rows in sight are in the page.
import { changes } from "./changes.js";
import { ask, BRIEF_TIME, el, go, later, link, problem, refField, refLabel, short } from "./dom.js";
import { drawRow, Lanes, ROW_HEIGHT } from "./lanes.js";
import { keepScroll, recall, remember } from "./memory.js";

const SPARE_ROWS = 10;
const ROWS_AHEAD = 100;
const MOST_SOUGHT = 20000;
const MOST_LABELS = 3;
const FULL_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

function labels(refs = [], most = refs.length) {
  const others = refs.slice(most).map(({ name }) => name);
  return [...refs.slice(0, most).map(refLabel), others.length > 0 && el("span.ref", { title: others.join("\n") }, `+${others.length}`)];
}

function whatChanged({ commit, parentVacuumed }) {
  if (commit.parents.length === 0) return el("p.empty", {}, "This is the first commit.");
  if (commit.vacuumed) return el("p.verdict", {}, "This commit's data has been vacuumed, or was left out of a clone, so its changes and tables cannot be shown.");
  if (parentVacuumed) return el("p.verdict", {}, "The data of the commit before this one has been vacuumed, or was left out of a clone, so the two cannot be compared.");
  return changes({ from: commit.parents[0], to: commit.hash }, "This commit changes no row and no definition.");
}

function details(answer, refs, ref) {
  const { commit } = answer;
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
      !commit.vacuumed && el("a", { href: link("tables", { ref: short(commit.hash) }) }, "Browse tables"),
    ),
    whatChanged(answer),
  ];
}

export class HistoryView {
  #ref;
  #refsAt = new Map();
  #lanes;
  #rows = [];
  #indexes = new Map();
  #drawn = new Map();
  #next;
  #loading;
  #chosen;
  #turn = 0;
  #isSeeking = true;
  #canvas = el("div.canvas");
  #list = el("div.commits", { tabindex: 0, "aria-label": "Commits" }, this.#canvas);
  #pane = el("section.pane");

  constructor({ refs }, { ref = "", commit }) {
    this.#ref = ref;
    // Only the first few labels of a commit fit in its row.
    const rank = ({ name, type, isProtected }) => (name === "main" ? 0 : name === ref ? 1 : isProtected ? 2 : type === "branch" ? 3 : 4);
    for (const one of refs.toSorted((a, b) => rank(a) - rank(b))) {
      if (!this.#refsAt.has(one.hash)) this.#refsAt.set(one.hash, []);
      this.#refsAt.get(one.hash).push(one);
    }
    this.#lanes = new Lanes(ref ? null : refs.find(({ name }) => name === "main").hash);
    const filter = refField("History of", ref, (to) => go("history", { ref: to }), "all branches and tags");
    this.node = el("div.split.wide", {}, el("aside", {}, el("div.bar", {}, filter), this.#list), this.#pane);
    this.#list.addEventListener("scroll", () => {
      this.#draw();
      this.#rememberPlace();
    });
    this.#list.addEventListener("keydown", (event) => this.#step(event));
    new ResizeObserver(() => this.#draw()).observe(this.#list);
    this.#next = { ref };
    this.#choose(commit);
  }

  /** Takes a new address without losing the place in the list, if it is for the same history. */
  update({ ref = "", commit }) {
    if (ref !== this.#ref) return false;
    this.#choose(commit);
    return true;
  }

  /** Adds the next page, unless it is on its way already. */
  #load() {
    this.#loading ??= ask("log", this.#next)
      .then((page) => {
        for (const commit of page.commits) {
          this.#indexes.set(commit.hash, this.#rows.length);
          this.#rows.push({ commit, place: this.#lanes.place(commit) });
        }
        this.#next = page.next && { after: page.next };
        this.#canvas.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
        this.#canvas.replaceChildren();
        this.#drawn.clear();
      })
      .catch((error) => {
        this.#next = null;
        this.#list.append(problem(error));
      })
      .then(() => {
        this.#loading = null;
        this.#draw();
      });
    return this.#loading;
  }

  /** With no name, chooses the newest commit. */
  async #choose(name) {
    const turn = ++this.#turn;
    const isFirst = this.#rows.length === 0;
    this.#isSeeking = true;
    this.#list.ariaBusy = true;
    if (isFirst && this.#next) await this.#load();
    if (turn !== this.#turn) return;
    const wanted = name ?? this.#rows[0]?.commit.hash;
    this.#chosen = wanted;
    this.#draw();
    const answer = wanted && ask("commit", { ref: wanted });
    const render = (found) => details(found, this.#refsAt.get(found.commit.hash), this.#ref);
    const pane = keepScroll(el("section.pane", {}, answer && later(answer, render)), "commit", wanted);
    this.#pane.replaceWith(pane);
    this.#pane = pane;
    const commit = this.#rows[this.#indexes.get(wanted)]?.commit ?? (await answer?.catch(() => null))?.commit;
    if (commit && turn === this.#turn) await this.#seek(commit, isFirst, turn);
    if (turn !== this.#turn) return;
    this.#isSeeking = false;
    this.#list.ariaBusy = null;
    this.#draw();
    this.#rememberPlace();
  }

  /** Scrolls to where the list stood when this commit was last chosen, or else to the commit. */
  async #seek(commit, isFirst, turn) {
    this.#chosen = commit.hash;
    if (!isFirst && this.#isInSight(commit.hash)) return;
    const place = recall("commits", this.#ref, commit.hash);
    for (const { hash, time } of [commit, place?.top].filter(Boolean)) {
      // The list runs back in time, so a commit that it has passed is not in it.
      while (!this.#indexes.has(hash) && this.#next && this.#rows.at(-1).commit.time >= time && this.#rows.length < MOST_SOUGHT) {
        await this.#load();
        if (turn !== this.#turn) return;
      }
    }
    if (this.#indexes.has(place?.top?.hash)) {
      this.#list.scrollTop = this.#indexes.get(place.top.hash) * ROW_HEIGHT + place.offset;
    } else if (this.#indexes.has(commit.hash)) {
      this.#list.scrollTop = 0;
      if (!this.#isInSight(commit.hash)) this.#list.scrollTop = this.#indexes.get(commit.hash) * ROW_HEIGHT - this.#list.clientHeight / 3;
    }
  }

  #isInSight(hash) {
    const top = this.#indexes.get(hash) * ROW_HEIGHT - this.#list.scrollTop;
    return top > -ROW_HEIGHT && top < this.#list.clientHeight;
  }

  /** By the commit at the top, since newer ones may arrive above it. At the very top, those are what should show. */
  #rememberPlace() {
    const { scrollTop } = this.#list;
    const commit = this.#rows[Math.floor(scrollTop / ROW_HEIGHT)]?.commit;
    if (this.#isSeeking || !commit || !this.#list.isConnected) return;
    const top = scrollTop > 0 ? { hash: commit.hash, time: commit.time } : null;
    remember({ top, offset: scrollTop % ROW_HEIGHT }, "commits", this.#ref, this.#chosen);
  }

  #step(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const index = (this.#indexes.get(this.#chosen) ?? -1) + direction;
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
    if (this.#next && this.#list.isConnected && end + ROWS_AHEAD > this.#rows.length) this.#load();
  }

  #row(index) {
    const { commit, place } = this.#rows[index];
    const row = el(
      commit.vacuumed ? "a.commit.vacuumed" : "a.commit",
      { href: link("history", { ref: this.#ref, commit: commit.hash }), tabindex: -1 },
      drawRow(place, this.#lanes.used),
      el(
        "span.lines",
        {},
        el("span.subject", {}, labels(this.#refsAt.get(commit.hash), MOST_LABELS), commit.message),
        el(
          "small",
          {},
          el("span.hash", {}, short(commit.hash)),
          el("bdi", {}, commit.author),
          ` · ${BRIEF_TIME.format(commit.time)}`,
          commit.vacuumed && " · vacuumed",
        ),
      ),
    );
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  }
}
