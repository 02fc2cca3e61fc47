"""The exhibits of the `assets` chapter."""

import pandas as pd

from analysis.exhibits import cards, layouts
from analysis.exhibits.page import Page

PAGE_SIZE = 15


class AssetsPage(Page):
    """A card for each project."""

    def show_cards(self, deck: cards.Deck, forecast: pd.DataFrame, first: int | None) -> None:
        """The list to search, with the card at position `first` open."""
        is_list = deck.facts()["is_list"]
        self.embed(
            "forecast",
            cards.markup(deck, page_size=PAGE_SIZE, has_totals=is_list, first=first),
            data=forecast,
            caption="{whose}. *Passes* is the model's chance of passing the current stage, and *launch* that of going "
            "all the way. Search, and choose a row for its card.",
            whose="The assets of your list" if is_list else "Every on-going project",
        )
        self.notes(deck.notes())

    def show_matches(self, matches: pd.DataFrame) -> None:
        """How the names of a list were resolved."""
        if matches.empty:
            self.say("With `--assets FILE`, your own list takes the place of the table's projects.")
            return
        headers = {"asset": "Asset", "kind": "Kind", "typed": "As typed", "match": "Match", "note": "Note"}
        nearest = ("Nearest: " + matches["nearest"] + ".").where(matches["nearest"] != "", "")
        shown = matches.assign(match=matches["match"].replace("", "no match"), note=matches["note"] + " " + nearest)
        self.table(
            "matches",
            layouts.named(shown, headers),
            data=matches.drop(columns="position"),
            searchable=len(matches) > 3 * PAGE_SIZE,
            caption="Each name in your list, and what it was taken to mean.",
        )

    def show_example(self, forecast: pd.Series, steps: pd.DataFrame) -> None:
        """One waterfall as a table."""
        self.table(
            "asset_contributions",
            layouts.named(steps, {"label": "Step", "value": "Its value", "points": "Points"}),
            data=steps,
            formats="+.1f",
            caption="The steps for {name}. They lead from the base rate of {p_base:.1%} to its forecast of "
            "{p_success:.1%}.",
            name=forecast.reindex(["molecule", "project_id"]).dropna().iloc[0],
            **forecast,
        )
