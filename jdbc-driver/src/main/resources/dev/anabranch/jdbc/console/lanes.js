// Lays commits out in lanes as they arrive, newest first, and draws one row's part of the graph.
import { svg } from "./dom.js";

export const ROW_HEIGHT = 44;
const LANE_WIDTH = 16;
const MOST_LANES = 12;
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

  get width() {
    return Math.min(this.#used, MOST_LANES) * LANE_WIDTH + 12;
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
      else if (awaited && lane < MOST_LANES) passing.push(lane);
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

const x = (lane) => Math.min(lane, MOST_LANES - 1) * LANE_WIDTH + 14;
const colour = (lane) => `lane${lane % COLOURS}`;

function line(lane, [x1, y1], [x2, y2]) {
  const bend = (y1 + y2) / 2;
  return svg("path", { class: colour(lane), d: `M${x1} ${y1}C${x1} ${bend} ${x2} ${bend} ${x2} ${y2}` });
}

export function drawRow({ lane, passing, arriving, leaving }, width) {
  const dot = [x(lane), ROW_HEIGHT / 2];
  const kind = leaving.length > 1 ? "merge" : "";
  return svg(
    "svg",
    { width, height: ROW_HEIGHT, "aria-hidden": "true" },
    passing.map((other) => line(other, [x(other), 0], [x(other), ROW_HEIGHT])),
    arriving.map((other) => line(other, [x(other), 0], dot)),
    leaving.map((other) => line(Math.max(other, lane), dot, [x(other), ROW_HEIGHT])),
    svg("circle", { class: `${colour(lane)} ${kind}`, cx: dot[0], cy: dot[1], r: 4 }),
  );
}
