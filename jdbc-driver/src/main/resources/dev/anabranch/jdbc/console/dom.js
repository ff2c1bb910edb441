// Building blocks. Text only ever becomes text nodes, so nothing stored can turn into markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

/** An element from "tag.class.class", its attributes and its children. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = fill(document.createElement(tag), attributes, children);
  node.classList.add(...classes.filter(Boolean));
  return node;
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Leaves out the parameters that have no value, but none of the `exact` pairs. */
function query(parameters, exact = []) {
  return new URLSearchParams([...Object.entries(parameters).filter(([, value]) => value), ...exact]).toString();
}

export async function ask(route, parameters = {}, exact = []) {
  const response = await fetch(`api/${route}?${query(parameters, exact)}`).catch(() => {
    throw new Error("The console does not answer. Is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const link = (view, parameters) => `#${view}?${query(parameters)}`;

export function go(view, parameters) {
  location.hash = link(view, parameters);
}

export const problem = (error) => el("p.problem", { role: "alert" }, error.message);

/** A place that shows what `render` makes of an answer once it is here, or why there is none. */
export function later(promise, render) {
  const place = el("div.later", { "aria-busy": "true" }, el("p.loading", {}, "Loading…"));
  promise
    .then(render)
    .catch(problem)
    .then((content) => {
      place.removeAttribute("aria-busy");
      place.replaceChildren(...[content].flat().filter(Boolean));
    });
  return place;
}

export const short = (hash) => hash.slice(0, 8);

export const counted = (count, noun) =>
  `${Number(count).toLocaleString()} ${noun}${Number(count) === 1 ? "" : "s"}`;

export const BRIEF_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function refLabel({ name, type, isProtected, expires }) {
  const facts = [`${type} ${name}`, isProtected ? "protected" : expires && `expires ${BRIEF_TIME.format(expires)}`];
  const lock = isProtected && svg("svg", { viewBox: "0 0 10 12", role: "img", "aria-label": "protected" }, svg("path", { d: "M1 6h8v5H1zM3 6V3a2 2 0 0 1 4 0v3" }));
  return el(`span.ref.${type === "commit" ? "" : type.split(" ")[0]}`, { title: facts.filter(Boolean).join(", ") }, lock, name);
}

/** A field for a branch, a tag, a hash or an ancestor such as main~2. It suggests the refs. */
export function refField(label, value, choose, placeholder = "branch, tag or hash") {
  const input = el("input", {
    list: "refs",
    value,
    placeholder,
    spellcheck: "false",
    onchange: () => choose(input.value.trim()),
  });
  return el("label.field", {}, el("span", {}, label), input);
}
