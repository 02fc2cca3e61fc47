// From the base rate to the forecast, as a table of bars, which reads aloud and wraps on a phone.

import { el, fixed, named, percent } from "./dom.js";

export function waterfall(project, steps) {
  let level = 100 * project.p_base;
  const spans = steps.map((step) => [level, level += step.points]);
  const ends = [100 * project.p_base, ...spans.map(([, to]) => to)];
  const low = Math.min(...ends) - 1, width = Math.max(...ends) + 1 - low;

  function line(kind, label, from, to, text) {
    const [left, size] = [Math.min(from, to) - low, Math.abs(to - from)].map((points) => 100 * points / width);
    const bar = el("td.cards-track", { "aria-hidden": "true" }, el("i", { style: `left:${left}%;width:${size}%` }));
    return el(`tr.${kind}`, el("th", { scope: "row" }, label), bar, el("td.number", text));
  }

  const mark = (label, chance) => line("level", label, 100 * chance, 100 * chance, percent(chance, 1));
  const moves = steps.map(({ label, value, points }, number) => {
    const text = (points >= 0.05 ? "+" : "") + fixed(points, 1);
    return line(points < 0 ? "down" : "up", [label, value && ": ", named(value)], ...spans[number], text);
  });
  return el(
    "table.cards-waterfall",
    el("tbody", mark("Base rate", project.p_base), moves, mark("Forecast", project.p_success)),
  );
}
