// One project's card.

import { el, fixed, named, outward, percent, table } from "./dom.js";
import { pathToLaunch } from "./sliders.js";
import { waterfall } from "./waterfall.js";

const OUTCOMES = { succeeded: "passed" };
const PRINTED_TRIALS = 3;

export const titleOf = (project) => project.molecule ?? project.project_id;
export const phaseOf = (project) => project.phase === "filed" ? "Filed" : `Phase ${project.phase}`;

export function card(book, position, onChange) {
  const project = book.projects.row(position), steps = book.waterfalls.of(position);
  const facts = [phaseOf(project), project.indication, project.company, project.mechanism];
  if (!project.project_id.startsWith(titleOf(project))) facts.push(project.project_id);
  const record = book.records[project.phase];
  return el(
    "div.card-memo",
    el("h3", { tabindex: -1 }, named(titleOf(project))),
    el("p.cards-facts", facts.filter(Boolean).flatMap((fact, number) => [number && " · ", named(fact)])),
    headline(book, project),
    project.caution && el("p.cards-caution", project.caution),
    pathToLaunch(book, position, onChange),
    steps.length && el(
      "section",
      el("h4", "From the base rate to the forecast"),
      waterfall(project, steps),
      el("p.cards-small", "Percentage points. They say what goes with passing, not what causes it."),
    ),
    trials(book.trials.of(position)),
    book.has_precedents && precedents(project, book.precedents.of(position)),
    record && el("section", el("h4", "How such forecasts have done"), el("p", record)),
    el("p.cards-small.cards-source", el("b", book.warnings.join(" ")), " ", book.source),
  );
}

function headline(book, project) {
  const isFiled = project.phase === "filed", stage = book.stages.of(project.position)[0].name;
  const interval = isFiled ? "" : ` (95% interval ${percent(project.p_low)} to ${percent(project.p_high)})`;
  const base = project.n_base ? `base rate, n = ${fixed(project.n_base)}` : "a published rate";
  const figure = (value, label) => el("div", el("strong", value), el("span", label));
  return el(
    "div.cards-figures.cards-headline",
    figure(percent(project.p_success), `chance of passing ${stage}${interval}`),
    project.team !== null && figure(percent(project.team), "the team’s view, which the totals use"),
    figure(percent(project.p_base), base),
    project.rank === null
      ? !book.waterfalls.of(project.position).length &&
        el("div", el("span", "No rank: it shares one rate with others in its stage."))
      : figure(fixed(project.rank), `rank among ${fixed(project.peers)} running in this phase`),
  );
}

function trials(rows) {
  if (!rows.length) return null;
  const has = (name) => rows.some((row) => row[name] !== null);
  const columns = [
    has("trial_id") && ["Trial", (row) => outward(row.link, named(row.trial_id))],
    ["Phase", phaseOf],
    ["Began", (row) => row.start, ".date"],
    ["Status", (row) => OUTCOMES[row.status] ?? row.status],
    has("enrolment") && ["Patients", (row) => row.enrolment && `n = ${fixed(row.enrolment)}`, ".number"],
  ];
  const more = rows.length - PRINTED_TRIALS;
  return el(
    "section.cards-trials",
    el("h4", has("trial_id") ? `Its trials (${rows.length})` : "Its history"),
    table(columns.filter(Boolean), rows, (row) => [row.title, reason(row)]),
    more > 0 && el("p.cards-small.print-only", `And ${more} earlier.`),
  );
}

function precedents(project, rows) {
  const columns = [
    ["Project", (row) => [outward(row.link, named(titleOf(row))), ", ", named(row.indication)]],
    rows.some((row) => row.company) && ["Sponsor", (row) => named(row.company)],
    rows.some((row) => row.year) && ["Year", (row) => row.year && String(row.year), ".date"],
    ["Outcome", (row) => el("b", OUTCOMES[row.status] ?? row.status)],
    ["Shares", (row) => row.shares],
  ];
  const none = "No decided project shares its drug, indication or mechanism.";
  return el(
    "section.cards-precedents",
    el("h4", `Nearest precedents in phase ${project.phase === "filed" ? "III" : project.phase}`),
    rows.length ? table(columns.filter(Boolean), rows, (row) => [reason(row)]) : el("p", none),
    rows.length && el("p.cards-small", "Examples to read up on, and too few to give a rate."),
  );
}

const reason = (row) => row.why_stopped && `Why it stopped: ${row.why_stopped}`;
