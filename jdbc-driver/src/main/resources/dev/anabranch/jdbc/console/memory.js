// What the address does not hold: scroll positions, open cards, how many rows are shown. Each is kept
// under a name that says what it belongs to, for as long as the browser's tab lives.
const STORAGE_KEY = "anabranch";
const MOST_KEPT = 1000;

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    return []; // The browser may refuse storage.
  }
}

const kept = new Map(stored());

/** Elements that wait for enough content to scroll back to where they were. */
const returning = new Map();

export const recall = (...name) => kept.get(JSON.stringify(name));

export function remember(value, ...name) {
  const key = JSON.stringify(name);
  kept.delete(key);
  kept.set(key, value);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
}

/** Gives an element the scroll position of the last one that had this name. */
export function keepScroll(node, ...name) {
  const position = recall("scroll", ...name);
  if (position) returning.set(node, { position, shown: false });
  node.addEventListener("scroll", () => {
    if (!returning.has(node) && node.isConnected) remember([node.scrollLeft, node.scrollTop], "scroll", ...name);
  });
  return node;
}

function scrollBack() {
  for (const [node, state] of returning) {
    if (node.isConnected) {
      state.shown = true;
      node.scrollTo(...state.position);
    }
    if (state.shown && !(node.isConnected && node.querySelector("[aria-busy]"))) returning.delete(node);
  }
}

new MutationObserver(scrollBack).observe(document.body, { childList: true, subtree: true });

for (const gesture of ["wheel", "touchmove"]) {
  addEventListener(gesture, ({ target }) => {
    for (const node of returning.keys()) if (node.contains(target)) returning.delete(node);
  }, { passive: true });
}

addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...kept])));
