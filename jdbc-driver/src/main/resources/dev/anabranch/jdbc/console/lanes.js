// Lays commits out in lanes as they arrive, newest first, and draws one row's part of the graph.
import { svg } from "./dom.js";

export const ROW_HEIGHT = 44;
const LANE_WIDTH = 16;
const NARROWEST_LANE = 5;
const GRAPH_WIDTH = 160;
const CROWDED = 6;
const COLOURS = 8;

export class Lanes {
  /** For each lane, the hash of the commit that its line leads down to. */
  #awaited = [];
  #trunk;
  #used = 1;

  /** The first lane is kept for the commit `trunk`. */
  constructor(trunk) {
    this.#trunk = trunk;
  }

  get used() {
    return this.#used;
  }

  #free() {
    let lane = this.#trunk ? 1 : 0;
    while (this.#awaited[lane]) lane++;
    this.#used = Math.max(this.#used, lane + 1);
    return lane;
  }

  /** The commit's lane, and those whose lines pass it, end in it and leave it. */
  place({ hash, parents }) {
    const passing = [];
    const arriving = [];
    this.#awaited.forEach((awaited, lane) => {
      if (awaited === hash) arriving.push(lane);
      else if (awaited) passing.push(lane);
    });
    const lane = hash === this.#trunk ? 0 : (arriving[0] ?? this.#free());
    if (hash === this.#trunk) this.#trunk = null;
    for (const ended of arriving) this.#awaited[ended] = null;

    const leaving = parents.map((parent, index) => {
      const shared = this.#awaited.indexOf(parent);
      // A line keeps its own lane down to where it forked, unless lanes are running out.
      if (shared >= 0 && (index > 0 || (lane >= CROWDED && shared < lane))) return shared;
      const taken = index === 0 ? lane : this.#free();
      this.#awaited[taken] = parent;
      return taken;
    });
    return { lane, passing, arriving, leaving };
  }
}

const colour = (lane) => `lane${lane % COLOURS}`;

/** Lanes narrow as they grow in number. Beyond that a row is as wide as its own lines need, and none is left out. */
export function drawRow({ lane, passing, arriving, leaving }, used) {
  const step = Math.max(NARROWEST_LANE, Math.min(LANE_WIDTH, Math.floor(GRAPH_WIDTH / used)));
  const x = (one) => one * step + 14;
  const last = Math.max(lane, ...passing, ...arriving, ...leaving, Math.min(used, Math.floor(GRAPH_WIDTH / step)) - 1);
  const paths = new Map();
  const line = (one, [x1, y1], [x2, y2]) => {
    const bend = (y1 + y2) / 2;
    paths.set(colour(one), `${paths.get(colour(one)) ?? ""}M${x1} ${y1}C${x1} ${bend} ${x2} ${bend} ${x2} ${y2}`);
  };
  const dot = [x(lane), ROW_HEIGHT / 2];
  passing.forEach((other) => line(other, [x(other), 0], [x(other), ROW_HEIGHT]));
  arriving.forEach((other) => line(other, [x(other), 0], dot));
  leaving.forEach((other) => line(Math.max(other, lane), dot, [x(other), ROW_HEIGHT]));
  return svg(
    "svg",
    { width: x(last) + 14, height: ROW_HEIGHT, "aria-hidden": "true" },
    [...paths].map(([name, d]) => svg("path", { class: name, d })),
    svg("circle", { class: `${colour(lane)} ${leaving.length > 1 ? "merge" : ""}`, cx: dot[0], cy: dot[1], r: step < 10 ? 3 : 4 }),
  );
}
