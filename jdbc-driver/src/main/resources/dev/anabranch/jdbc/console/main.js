// Shows the view that the address names, so that every state can be linked to.
import { CompareView } from "./compare.js";
import { ask, el, problem } from "./dom.js";
import { HistoryView } from "./history.js";
import { TablesView } from "./tables.js";

const VIEWS = new Map([
  ["history", HistoryView],
  ["tables", TablesView],
  ["compare", CompareView],
]);
const main = document.querySelector("main");
let view;

async function show() {
  const address = location.hash;
  const [name, query] = address.slice(1).split("?");
  const View = VIEWS.get(name) ?? HistoryView;
  const parameters = Object.fromEntries(new URLSearchParams(query));
  if (view instanceof View && view.update?.(parameters)) return;

  view = null;
  main.replaceChildren();
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = VIEWS.get(tab.hash.slice(1)) === View;
  }
  try {
    const overview = await ask("refs");
    if (address !== location.hash) return;
    document.querySelector("#location").textContent = overview.location;
    const options = overview.refs.map((ref) => el("option", { value: ref.name }, ref.type));
    document.querySelector("#refs").replaceChildren(...options);
    view = new View(overview, parameters);
    main.replaceChildren(view.node);
  } catch (error) {
    main.replaceChildren(problem(error));
  }
}

addEventListener("hashchange", show);
show();
