"""What the published files say about each target and each disease."""

import numpy as np
import pandas as pd

from analysis.data.pharmaprojects.snapshots import Files, ensembl_ids, mesh_ids, newest_terms, read
from analysis.data.schema import SEPARATOR, members

# A gene on several lists takes the first: a kinase is an enzyme too, and can be a catalytic receptor.
CLASS_LISTS = {
    "nuclear_receptors": "nuclear receptor",
    "rhodop_gpcr": "GPCR",
    "ion_channels": "ion channel",
    "kinases": "kinase",
    "catalytic_receptors": "catalytic receptor",
    "transporters": "transporter",
    "enzymes": "enzyme",
}
# For the genes that no list names.
CLASS_FUNCTIONS = {
    "GO G-protein coupled receptor activity": "GPCR",
    "GO cytokine activity": "signalling protein",
    "GO growth factor activity": "signalling protein",
    "GO hormone activity": "signalling protein",
    "GO catalytic activity": "enzyme",
}
DAYS_A_YEAR = 365.25


class Annotations:
    """Categories and features by target and by disease."""

    def __init__(self, files: Files) -> None:
        self.targets = _targets(files)
        self.diseases = _diseases(files)
        self.lists = {name: _gene_list(files, name) for name in (*CLASS_LISTS, "sm_tractable", "ab_tractable")}
        self.loci = read(files, "indic").set_index("indication_mesh_id")["n_gwas_loci"]
        links = read(files, "nelson_2015_supplementary_dataset_2")
        disease = links["MSH"].str.lower().map(newest_terms(files)).fillna(links["MSH"])
        self.links = pd.DataFrame(
            {"mechanism": links["Gene"], "indication": disease, "mendelian": links["Source"].str.upper() == "OMIM"}
        ).join(self.diseases["market"], on="indication")

    def known_on(self, date: pd.Timestamp, projects: pd.DataFrame) -> pd.DataFrame:
        """The columns that mean the same in every export."""
        target = self.targets.reindex(projects["mechanism"]).set_axis(projects.index)
        disease = self.diseases.reindex(projects["indication"]).set_axis(projects.index)
        listed = [(projects["mechanism"].isin(self.lists[name]), kind) for name, kind in CLASS_LISTS.items()]
        age = (date - target["first_added"]).dt.days / DAYS_A_YEAR
        return pd.DataFrame(
            {
                "market": disease["market"].fillna(projects["indication"]),
                "therapeutic_area": disease["therapeutic_area"],
                "target_class": target["function"].fillna("other").case_when(listed),
                "target_age": age.where(age >= 0),
                "target_tolerance": target["tolerance"],
                "disease_depth": disease["depth"],
                **self._genetics(projects.assign(market=disease["market"])),
            }
        )

    def known_in_2022(self, projects: pd.DataFrame) -> pd.DataFrame:
        """The columns that no earlier export may see."""
        return pd.DataFrame(
            {
                "small_molecule_tractable": projects["mechanism"].isin(self.lists["sm_tractable"]).astype("boolean"),
                "antibody_tractable": projects["mechanism"].isin(self.lists["ab_tractable"]).astype("boolean"),
                "disease_loci": projects["indication"].map(self.diseases["id"].map(self.loci)).astype(float),
            }
        )

    def _genetics(self, projects: pd.DataFrame) -> dict[str, pd.Series]:
        def pairs(rows: pd.DataFrame) -> pd.Series:
            family = members(rows["market"].fillna(rows["indication"]))
            return rows["mechanism"].reindex(family.index) + SEPARATOR + family

        def count(of: str, by: str) -> pd.Series:
            return projects[by].map(self.links.groupby(by)[of].nunique()).fillna(0).astype(float)

        mendelian = self.links.loc[self.links["mendelian"], "mechanism"]
        return {
            "genetic_evidence": pairs(projects).isin(set(pairs(self.links))).groupby(level=0).any().astype("boolean"),
            "mendelian_target": projects["mechanism"].isin(mendelian).astype("boolean"),
            "target_traits": count("indication", by="mechanism"),
            "disease_genes": count("mechanism", by="indication"),
        }


def _gene_list(files: Files, name: str) -> list[str]:
    return files[name].read_text(encoding="utf-8").split()


def _targets(files: Files) -> pd.DataFrame:
    ids = ensembl_ids(files)
    genes = read(files, "Target_Properties").set_index("ensembl_id").reindex(ids).set_axis(ids.index)
    functions = [(genes[column] == 1, kind) for column, kind in CLASS_FUNCTIONS.items()]
    return pd.DataFrame(
        {
            "function": pd.Series(None, index=genes.index, dtype="str").case_when(functions),
            "first_added": pd.to_datetime(genes["Time"], unit="D"),
            "tolerance": genes["RVIS"],
        }
    )


def _diseases(files: Files) -> pd.DataFrame:
    ids = mesh_ids(files).drop_duplicates()
    tree = pd.read_csv(files["mesh_tree"], sep=" ", names=["id", "place"], encoding="utf-8")
    # A disease can stand in several places of the tree. C is the branch of diseases, F03 of mental disorders.
    tree = tree[tree["id"].isin(ids) & tree["place"].str.startswith(("C", "F03"))]
    terms = pd.Series(ids.index, index=ids.to_numpy())
    named = dict(zip(tree["place"], tree["id"].map(terms), strict=True))
    families = tree["place"].map(lambda place: _family(place, named))

    area_names = read(files, "areas").set_index("topl")["area"].str.capitalize()
    assigned = read(files, "indic_topl_match").set_axis(["id", "term", "place"], axis="columns")
    branches = pd.concat([assigned, tree[~tree["id"].isin(assigned["id"])]])
    areas = branches["place"].str[:3].map(area_names)
    return pd.DataFrame(
        {
            "id": ids,
            "market": ids.map(_joined(families, tree["id"])).fillna(ids.index.to_series()),
            "therapeutic_area": ids.map(_joined(areas, branches["id"])),
            "depth": ids.map((tree["place"].str.count(r"\.") + 1.0).groupby(tree["id"]).min()),
        }
    )


def _family(place: str, named: dict[str, str]) -> str:
    """The broadest disease that the files name at or above `place`, short of a whole branch such as Neoplasms."""
    steps = place.split(".")
    ancestors = (".".join(steps[:depth]) for depth in range(2, len(steps)))
    return next((named[ancestor] for ancestor in ancestors if ancestor in named), named[place])


def _joined(values: pd.Series, ids: pd.Series) -> pd.Series:
    known = values.notna().to_numpy()
    return values[known].groupby(ids[known].to_numpy()).agg(lambda found: SEPARATOR.join(np.unique(found)))
