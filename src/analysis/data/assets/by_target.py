"""A list in the terms of Pharmaprojects, where a project is a gene in a disease, and no drug has a name."""

import re
from functools import cached_property, partial

import pandas as pd

from analysis.data import schema
from analysis.data.assets.matches import Match, Matched
from analysis.data.assets.names import Indications, Targets, find_drug
from analysis.data.dictionaries import Drug, load_dictionaries
from analysis.data.pharmaprojects.annotations import Annotations
from analysis.data.pharmaprojects.files import fetch_files
from analysis.data.pharmaprojects.snapshots import ensembl_ids
from analysis.data.table import ProjectTable

_OF_THE_DISEASE = "market|therapeutic_area|^disease_"
# A conjugate's payload and a T-cell engager's second arm are shared by many drugs, and say little about any.
_INCIDENTAL = re.compile(r"TOP1|TUB[AB].*|CD3[DEG]")


class Genes:
    """From drugs, and from ChEMBL's names of targets, to the table's genes."""

    def __init__(self, column: pd.Series, ids: pd.Series) -> None:
        self.column, self.ids = column, ids

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The table's genes by their Ensembl identifiers."""
        return {gene: symbol for symbol, gene in self.ids[self.ids.index.isin(self.column)].items()}

    @cached_property
    def targets(self) -> Targets:
        """The genes under their former symbols too, and under the name of a drug's only target."""
        drugs = load_dictionaries().drugs.by_name.values()
        named = [(drug.targets[0], drug.genes[0]) for drug in drugs if len(drug.targets) == len(drug.genes) == 1]
        return Targets(self.column, ((name, self.symbols.get(gene, "")) for name, gene in [*named, *self.ids.items()]))

    def find(self, typed: str) -> Match:
        """The match for a target."""
        return Match([typed]) if (self.column == typed).any() else self.targets.find(typed)

    def of(self, drugs: list[Drug]) -> list[str]:
        """The genes that these drugs act on."""
        return [self.symbols[gene] for drug in drugs for gene in drug.genes if gene in self.symbols]


def match_by_target(matched: Matched, table: ProjectTable) -> None:
    """Give each asset its disease and its gene, and all that the published files say of the two."""
    files, rows = fetch_files(), table.rows
    annotations, genes = Annotations(files), Genes(rows["mechanism"], ensembl_ids(files))
    matched.doubt(matched.rename("indication", Indications(rows["indication"], annotations.diseases["id"]).find))
    matched.doubt(matched.rename("mechanism", genes.find))
    drugs = matched.assets["molecule"].dropna().map(lambda name: load_dictionaries().drugs.find(name))
    matched.rename("molecule", partial(find_drug, unknown="It is judged by its target, if the list gives one."))
    needed = drugs[matched.assets["mechanism"].isna()].map(genes.of)
    for row, symbols in needed.items():
        if drugs[row]:
            found = Match(symbols, note="" if symbols else "Name it in a column `target`.")
            matched.found.append((row, "target of", matched.assets.at[row, "molecule"], found))
    matched.doubt(needed.map(len) == 0)
    matched.fill(needed.map(schema.SEPARATOR.join).replace("", None).astype("str").to_frame("mechanism"))
    _keep_one_of_each(matched, rows)
    pairs = matched.assets[["mechanism", "indication"]].dropna(subset="indication")
    if len(pairs):
        facts = annotations.known_on(table.known_at, pairs).join(annotations.known_in_2022(pairs))
        matched.fill(facts.filter(regex=_OF_THE_DISEASE))
        matched.fill(facts[pairs["mechanism"].isin(rows["mechanism"])])  # of no gene, "no evidence" would be untrue


def _keep_one_of_each(matched: Matched, rows: pd.DataFrame) -> None:
    """A project has one gene and one disease. Of several, take the pair that the table has, else the most studied."""
    columns = ["mechanism", "indication"]
    several = matched.assets[columns].apply(lambda names: names.str.contains(schema.SEPARATOR)).any(axis="columns")
    pairs, counts = set(zip(*(rows[name] for name in columns), strict=True)), rows["mechanism"].value_counts()
    for row, (genes, diseases) in matched.assets.loc[several, columns].fillna("").iterrows():
        options = [(g, d) for g in genes.split(schema.SEPARATOR) for d in diseases.split(schema.SEPARATOR)]
        gene, disease = max(
            options, key=lambda pair: (not _INCIDENTAL.fullmatch(pair[0]), pair in pairs, counts.get(pair[0], 0))
        )
        matched.assets.loc[row, columns] = [gene or None, disease or None]
        scored = Match([" / ".join(filter(None, (gene, disease)))], note="A project has one target and one disease.")
        matched.found.append((row, "project", " / ".join(filter(None, (genes, diseases))), scored))
