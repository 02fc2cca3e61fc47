// Shows the list, or the card that the address names. Links and Back therefore work as on any page.

import { card, titleOf } from "./card.js";
import { document, el, fixed, location, money } from "./dom.js";
import { Finder, linkTo } from "./finder.js";
import { Frame } from "./store.js";
import { Views } from "./weigh.js";

function mount(root) {
  const { tables, ...book } = JSON.parse(root.querySelector("script").textContent);
  for (const [name, columns] of Object.entries(tables)) book[name] = new Frame(columns);
  book.views = new Views(book);
  const finder = new Finder(book), totals = el("p.cards-totals", { role: "status" });
  const [open, printed] = [el("div.cards-open"), el("div.print-only")], title = document.title;
  let last = null;

  function showTotals() {
    if (!book.has_totals) return;
    const { launches, rnpv } = book.views.total();
    totals.replaceChildren(
      el("span", book.views.changed.size ? "Portfolio, with your changes:" : "Portfolio:"),
      el("span", el("b.launches", fixed(launches, 2)), ` expected launches${book.proviso}`),
      rnpv === null ? "" : el("span", "rNPV ", el("b.rnpv", money(rnpv, book.unit))),
    );
  }

  function route(isFirst) {
    const id = new URLSearchParams(location.hash.slice(1)).get("asset");
    const { texts, codes } = book.projects.columns.project_id;
    const position = id === null ? (isFirst && !location.hash ? book.first : -1) : codes.indexOf(texts.indexOf(id));
    const project = position < 0 ? null : book.projects.row(position);
    root.classList.toggle("has-card", Boolean(project));
    document.title = project ? `${titleOf(project)} · ${title}` : title;
    if (project) {
      const back = el("a", { href: "#all" }, "← All projects"), own = el("a", { href: linkTo(project) }, "Link");
      const print = el("button", { type: "button", onclick: () => globalThis.print() }, "Print");
      open.replaceChildren(el("p.cards-bar.screen-only", back, own, print), card(book, position, showTotals));
      if (id !== null) reveal(open.querySelector("h3"), root, "start");
    } else {
      open.replaceChildren(id === null ? "" : el("p.cards-caution", "There is no project ", el("bdi", id), " here."));
      finder.draw();
      const link = [...finder.list.querySelectorAll("a")].find((a) => last && a.getAttribute("href") === linkTo(last));
      if (last && ["", "#all"].includes(location.hash)) reveal(link ?? finder.input, link ?? root, "center");
    }
    last = project;
  }

  root.append(totals, open, finder.node, printed);
  showTotals();
  route(true);
  globalThis.addEventListener("hashchange", () => route(false));
  root.addEventListener("keydown", (event) => last && event.key === "Escape" && (location.hash = "all"));
  // A portfolio prints as its summary, and then a page for each asset in view.
  globalThis.addEventListener("beforeprint", () => {
    const positions = book.has_totals && !last ? finder.shown : [];
    printed.replaceChildren(...positions.map((position) => card(book, position, () => {})));
  });
  globalThis.addEventListener("afterprint", () => printed.replaceChildren());
}

function reveal(focused, scrolled, block) {
  focused.focus({ preventScroll: true });
  scrolled.scrollIntoView({ block, behavior: "instant" });
}

for (const root of document.querySelectorAll(".cards:not(.mounted)")) {
  root.classList.add("mounted");
  mount(root);
}
