// The list of projects: search, sort and pages. It draws one page at a time, so its length does not matter.

import { phaseOf, titleOf } from "./card.js";
import { el, fixed, money, named, percent, table } from "./dom.js";
import { fold } from "./store.js";

const SEARCHED = ["project_id", "molecule", "company", "indication", "therapeutic_area", "mechanism", "also_known_as"];

export const linkTo = (project) => "#asset=" + encodeURIComponent(project.project_id);

export class Finder {
  constructor(book) {
    Object.assign(this, { book, query: "", order: null, page: 0 });
    const hint = "Drug, sponsor, disease, target or NCT number";
    const oninput = (event) => this.find({ query: event.target.value });
    const onkeydown = (event) => event.key === "Enter" && this.list.querySelector("tbody a")?.click();
    this.input = el("input", {
      type: "search",
      placeholder: hint,
      "aria-label": `Search: ${hint}`,
      oninput,
      onkeydown,
    });
    const turn = (text, by) => el("button", { type: "button", onclick: () => this.draw(this.page + by) }, text);
    this.buttons = [turn("Previous", -1), turn("Next", 1)];
    [this.list, this.count] = [el("div"), el("span", { role: "status" })];
    this.node = el("div.cards-finder", this.input, this.list, el("p.cards-pages", this.count, this.buttons));
    this.find({});
  }

  get shown() {
    return this.found.slice(this.page * this.book.page_size, (this.page + 1) * this.book.page_size);
  }

  find(changes) {
    Object.assign(this, changes);
    const { projects, trials } = this.book;
    this.found = [...Array(projects.length).keys()];
    for (const word of fold(this.query).split(/\s+/).filter(Boolean)) {
      const hits = new Uint8Array(projects.length);
      projects.search(SEARCHED, word, hits);
      trials.search(["trial_id"], word, hits);
      this.found = this.found.filter((position) => hits[position]);
    }
    if (this.order) {
      const keys = new Map(this.found.map((position) => [position, this.order.key(projects.row(position))]));
      const compare = (a, b) => (a === null) - (b === null) || this.order.sign * ((a > b) - (a < b));
      this.found.sort((a, b) => compare(keys.get(a), keys.get(b)));
    }
    this.draw(0);
  }

  draw(page = this.page) {
    const size = this.book.page_size, last = Math.ceil(this.found.length / size) - 1;
    this.page = Math.max(0, Math.min(page, last));
    const columns = this.columns(), rows = this.shown.map((position) => this.book.projects.row(position));
    const focused = this.list.querySelector("button:focus")?.textContent;
    const header = ([text, , kind, key]) =>
      el("button", { type: "button", onclick: () => this.sort(text, key, kind) }, text);
    this.list.replaceChildren(table(columns.map((column) => [header(column), column[1], column[2]]), rows));
    for (const cell of this.list.querySelectorAll("th")) {
      if (cell.textContent === this.order?.text) cell.ariaSort = this.order.sign > 0 ? "ascending" : "descending";
      if (cell.textContent === focused) cell.firstChild.focus();
    }
    this.list.querySelectorAll("tbody tr").forEach((line) => {
      line.onclick = (event) => event.target.closest("a") || line.querySelector("a").click();
    });
    const [from, to] = [this.page * size + 1, this.page * size + rows.length].map((number) => fixed(number));
    this.count.textContent = rows.length ? `${from} to ${to} of ${fixed(this.found.length)}` : "No project matches.";
    this.buttons.forEach((button) => button.hidden = last < 1);
  }

  sort(text, key, kind) {
    const sign = this.order?.text === text ? -this.order.sign : kind?.includes("number") ? -1 : 1;
    this.find({ order: { text, key, sign } });
  }

  /** Each column's header, cell, classes and key to sort by. */
  columns() {
    const { projects, views, unit } = this.book, weighed = (row) => views.weigh(row.position);
    const text = (header, name, kind = "") =>
      name in projects.columns && [header, (row) => named(row[name]), kind, (row) => row[name] && fold(row[name])];
    const number = (header, key, write, kind = "") => [header, (row) => write(key(row)), ".number" + kind, key];
    const link = (row) => [
      el("a", { href: linkTo(row) }, named(titleOf(row))),
      views.changed.has(row.position) && el("span.cards-small", " (moved)"),
      el("span.cards-long.narrow", phaseOf(row), " · ", named(row.indication)),
    ];
    const base = (row) => [percent(row.p_base), row.n_base && el("span.cards-small", ` n=${fixed(row.n_base)}`)];
    return [
      ["Asset", link, "", (row) => fold(titleOf(row))],
      text("Indication", "indication", ".wide"),
      text("Sponsor", "company", ".wide"),
      text("Phase", "phase", ".wide"),
      number("Passes", (row) => row.p_success, percent),
      "team" in projects.columns && number("Team", (row) => row.team, percent, ".wide"),
      ["Base rate", base, ".number.wide", (row) => row.p_base],
      number("Launch", (row) => weighed(row).launches, percent),
      "present_profit" in projects.columns && number("rNPV", (row) => weighed(row).rnpv, (sum) => money(sum, unit)),
    ].filter(Boolean);
  }
}
