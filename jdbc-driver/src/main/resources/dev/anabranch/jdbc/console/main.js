// Shows the view that the address names, so that every state can be linked to.
import { CompareView } from "./compare.js";
import { ask, el, problem } from "./dom.js";
import { HistoryView } from "./history.js";
import { recall, remember } from "./memory.js";
import { TablesView } from "./tables.js";

const VIEWS = new Map([
  ["history", HistoryView],
  ["tables", TablesView],
  ["compare", CompareView],
]);
const main = document.querySelector("main");
let view;

/** Each tab leads back to where it was left. */
function showTabs(View, address) {
  for (const tab of document.querySelectorAll("header nav a")) {
    const name = tab.hash.slice(1).split("?")[0];
    const isCurrent = VIEWS.get(name) === View;
    if (isCurrent) remember(address.startsWith(`#${name}`) ? address : `#${name}`, "tab", name);
    tab.ariaCurrent = isCurrent;
    tab.hash = recall("tab", name) ?? name;
  }
}

async function show() {
  const address = location.hash;
  const [name, query] = address.slice(1).split("?");
  const View = VIEWS.get(name) ?? HistoryView;
  const parameters = Object.fromEntries(new URLSearchParams(query));
  document.querySelector("dialog")?.close();
  showTabs(View, address);
  if (view instanceof View && view.update(parameters)) return;

  view = null;
  main.replaceChildren();
  try {
    const overview = await ask("refs");
    if (address !== location.hash) return;
    document.querySelector("#location").textContent = overview.location;
    const options = overview.refs.map((ref) => el("option", { value: ref.name }, ref.isProtected ? "protected branch" : ref.type));
    document.querySelector("#refs").replaceChildren(...options);
    view = new View(overview, parameters);
    main.replaceChildren(view.node);
  } catch (error) {
    main.replaceChildren(problem(error));
  }
}

addEventListener("hashchange", show);
show();
