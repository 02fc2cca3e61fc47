// Elements and numbers. Text only ever enters the page as a text node, so no name can become markup.

export const { document, location } = globalThis;
export const DASH = "–";

/** An element such as `el("td.number", { title: "…" }, "text")`. Children that are empty or false are left out. */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (name === "style") node.style.cssText = value;
      else node.setAttribute(name, value);
    }
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** A table from `[header, cell(row), classes]` for each column. A row's `notes` stand under it, at full width. */
export function table(columns, rows, notes = () => []) {
  const head = columns.map(([header, , kind = ""]) => el("th" + kind, { scope: "col" }, header));
  const line = (row) => el("tr", columns.map(([, cell, kind = ""]) => el("td" + kind, cell(row) ?? DASH)));
  const note = (text) => el("tr.cards-note", el("td", { colspan: columns.length }, el("bdi.cards-long", text)));
  const bodies = rows.map((row) => el("tbody", line(row), notes(row).filter(Boolean).map(note)));
  return el("div.cards-scroll", el("table", el("thead", el("tr", head)), bodies));
}

/** A name that keeps its own direction of writing. */
export const named = (text) => text ? el("bdi", text) : null;

export const outward = (address, text) =>
  /^https?:\/\//.test(address ?? "") ? el("a", { href: address, target: "_blank", rel: "noreferrer" }, text) : text;

export function fixed(number, digits = 0) {
  if (number === null) return DASH;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" };
  return number.toLocaleString("en", options).replace("-", "−");
}

export const percent = (share, digits = share > 0 && share < 0.095 ? 1 : 0) =>
  share === null ? DASH : fixed(100 * share, digits) + "%";

/** An amount in millions, with its unit: `$M` gives $1,234M. */
export function money(amount, unit) {
  if (amount === null) return DASH;
  const size = Math.abs(amount), digits = size >= 100 || size === 0 ? 0 : size >= 1 ? 1 : 2;
  return (amount < 0 ? "−" : "") + unit.replace(/M$/, "") + fixed(size, digits) + "M";
}
