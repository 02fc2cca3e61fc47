// The path to launch stage by stage, with a slider for each chance, for sales and for a delay.

import { el, fixed, money, percent, table } from "./dom.js";

export function pathToLaunch(book, position, onChange) {
  const { views, unit } = book, project = book.projects.row(position), stages = book.stages.of(position);
  const view = views.of(position), painters = [], isValued = project.present_profit !== null;

  function live(spec, write) {
    const node = el(spec);
    painters.push(() => node.textContent = write());
    return node;
  }

  function slider(label, max, read, set, write) {
    const input = el("input", { type: "range", min: 0, max, step: 1, "aria-label": label, oninput: move });
    function move() {
      set(input.valueAsNumber);
      views.changed.set(position, view);
      paint();
    }
    painters.push(() => {
      input.value = read();
      input.setAttribute("aria-valuetext", write());
    });
    return el("span.cards-slider", input, live("b", write));
  }

  function reset() {
    views.changed.delete(position);
    Object.assign(view, views.of(position));
    paint();
  }

  function paint() {
    painters.forEach((painter) => painter());
    onChange();
  }

  const chance = (number) =>
    slider(
      `Chance of passing ${stages[number].name}`,
      100,
      () => 100 * view.chances[number],
      (value) => view.chances[number] = value / 100,
      () => percent(view.chances[number]),
    );
  const passed = (number) => percent(view.chances.slice(0, number + 1).reduce((all, one) => all * one));
  const columns = [
    ["Stage", (number) => stages[number].name, ".stage"],
    ["Model", (number) => percent(stages[number].model), ".number"],
    stages.some((stage) => stage.team !== null) && ["Team", (number) => percent(stages[number].team), ".number"],
    ["Chance used", chance, ".lever"],
    ["So far", (number) => live("span", () => passed(number)), ".number.wide"],
    ["Years", (number) => fixed(stages[number].years, 1), ".number"],
    stages[0].cost !== null && ["Cost", (number) => money(stages[number].cost, unit), ".number"],
  ];

  const sales = project.peak_sales === null ? "Value at launch" : "Peak sales";
  const amount = () => money(view.sales * (project.peak_sales ?? project.value), unit);
  const delay = () => `${fixed(book.delays[view.delay].years, 1)} years`;
  const levers = [
    [sales, slider(sales, 200, () => 100 * view.sales, (value) => view.sales = value / 100, amount)],
    ["Delay to launch", slider("Delay", book.delays.length - 1, () => view.delay, (step) => view.delay = step, delay)],
  ];
  const launch = () => String(Math.floor(project.launch_time + book.delays[view.delay].years));
  const figure = (label, kind, write) => el("div", live(`strong.${kind}`, write), el("span", label));

  const section = el(
    "section.cards-path",
    el("h4", "The path to launch"),
    table(columns.filter(Boolean), [...stages.keys()]),
    project.override_reason && el("p", el("b", "The team’s reason: "), el("bdi", project.override_reason)),
    isValued && el("div.cards-levers", levers.map(([label, lever]) => el("div", el("span", label), lever))),
    el(
      "div.cards-figures",
      { role: "status" },
      figure("chance of a launch", "launch", () => percent(views.weigh(position).launches, 1)),
      figure("launch, if it gets there", "year", launch),
      isValued && figure("rNPV", "rnpv", () => money(views.weigh(position).rnpv, unit)),
    ),
    el(
      "p.cards-small",
      live(
        "span",
        () =>
          views.changed.has(position)
            ? "These figures follow the sliders, and are no longer the forecast. "
            : `The chance of a launch has a 95% interval of ${percent(project.p_approval_low)} to ` +
              `${percent(project.p_approval_high)}. `,
      ),
      el("button.screen-only", { type: "button", onclick: reset }, "Reset"),
    ),
  );
  painters.forEach((painter) => painter());
  return section;
}
