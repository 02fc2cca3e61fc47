"""One offline file with a portfolio's summary and its cards, for a reader who has neither the book nor Python."""

from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd
from markupsafe import Markup

from analysis.data.table import Source
from analysis.exhibits import cards
from analysis.exhibits.text import inline, message

PAGE_SIZE = 50
# The policy keeps the file from fetching or sending anything, wherever it is opened.
_PAGE = Markup("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src \
'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
<header class="summary"><h1>{title}</h1><p>{headline}</p>{warnings}<h2>Assets</h2></header>
<main>{cards}</main>
<footer class="summary">
<h2>Launches by year</h2>
<p>If every asset is funded to the end. One future in ten falls below P10, and one in ten above P90.</p>{launches}
{defaults}
<h2>About these figures</h2><ul>{notes}</ul>
<p><small>{source} {credit} Made with Phasebook {version}.</small></p>
</footer>
</html>
""")


def page(title: str, portfolio: cards.Deck, source: Source, with_table_rows: bool) -> str:
    """The whole file."""
    facts, launches, defaults = portfolio.facts(), portfolio.launches_by_year(), portfolio.defaults()
    headline = inline(
        "**{total_p10:,.0f} to {total_p90:,.0f} launches** from {n:,} {assets}, in eight futures of ten{proviso}. "
        "Open an asset for its reasons, and to try chances of your own.",
        n=facts["n"],
        assets="asset" if facts["n"] == 1 else "assets",
        proviso=facts["proviso"],
        **launches.iloc[-1],
    )
    notes = [*portfolio.notes(with_table_rows), *facts["records"].values()]
    return _PAGE.format(
        title=title,
        style=Markup(cards.resource("sent.css")),
        headline=headline,
        warnings=_each('<p class="cards-caution">{}</p>', facts["warnings"]),
        cards=cards.markup(portfolio, page_size=PAGE_SIZE, has_totals=True, with_table_rows=with_table_rows),
        launches=_launches(launches),
        defaults=_defaults(defaults) if len(defaults) else "",
        notes=_each("<li>{}</li>", notes),
        source=facts["source"],
        credit=source.credit,
        version=version("phasebook"),
    )


def _launches(years: pd.DataFrame) -> Markup:
    # The last years hold a few stray futures each. The final row's totals include them.
    last = (years["total_mean"] >= 0.99 * years["total_mean"].iloc[-1]).idxmax()
    rows = [(f"{row.year}", row.mean, row) for row in years.iloc[:last].itertuples() if row.total_mean >= 0.005]
    later = " or later" * (last < len(years) - 1)
    rows.append((f"{years['year'][last]}{later}", years["mean"][last:].sum(), years.iloc[-1]))
    cells = [
        (year, f"{mean:.2f}", f"{r.total_mean:.2f}", f"{r.total_p10:.0f} to {r.total_p90:.0f}")
        for year, mean, r in rows
    ]
    return _table(["Year", "Expected", "Up to its end", "P10 to P90"], cells)


def _defaults(defaults: pd.DataFrame) -> Markup:
    table = _table(["Input", "Value", "Assets", "From"], defaults.astype(str).to_numpy().tolist())
    return Markup("<h2>What the values assume</h2><p>These stand in where an asset gives none.</p>") + table


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> Markup:
    body = Markup().join(Markup("<tr>{}</tr>").format(_each("<td>{}</td>", row)) for row in rows)
    return Markup("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>").format(
        _each("<th>{}</th>", headers), body
    )


def _each(template: str, texts: Sequence[str]) -> Markup:
    return Markup().join(Markup(template).format(message(text)) for text in texts)
