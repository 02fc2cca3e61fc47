"""Three public snapshots of Citeline's Pharmaprojects, with one project for each target and indication."""

from dataclasses import replace

import pandas as pd

from analysis.data import schema
from analysis.data.columns import Column, Known, Role
from analysis.data.labels import phase_rows
from analysis.data.pharmaprojects.annotations import Annotations
from analysis.data.pharmaprojects.files import SERVER, fetch_files
from analysis.data.pharmaprojects.snapshots import DATES, distinct_projects, read_exports
from analysis.data.table import ProjectTable, Source

COLUMNS = {
    "mechanism": ("Target", "The gene that the project's drugs act on. A project pools all drugs for its pair."),
    "indication": ("Indication", "The disease, as a MeSH term."),
    "market": ("Disease family", "The broadest named MeSH ancestors of the disease, standing in for a market."),
    "therapeutic_area": ("Therapeutic area", "The top-level MeSH branches that the disease belongs to."),
    "target_class": ("Target class", "The kind of protein, from published gene lists or else the Gene Ontology."),
    "target_age": ("Target's years in development", "Since its first drug entered the database; blank if after 2018."),
    "target_tolerance": ("Target's tolerance of variation", "RVIS: lower for genes that tolerate fewer mutations."),
    "disease_depth": ("Disease specificity", "The depth of the disease in the MeSH tree: higher is narrower."),
    "genetic_evidence": ("Genetic evidence", "By 2013, the gene had been linked to a disease of the same family."),
    "mendelian_target": ("Mendelian disease gene", "By 2013, OMIM had linked the gene to an inherited disease."),
    "target_traits": ("Traits linked to the target", "How many traits genetics had linked to the gene by 2013."),
    "disease_genes": ("Genes linked to the disease", "How many genes genetics had linked to the disease by 2013."),
    "orphan": ("Orphan status", "A drug for the pair had orphan status by 2022, possibly granted after the phase."),
    "small_molecule_tractable": ("Tractable by small molecules", "The target was listed as such in 2022."),
    "antibody_tractable": ("Tractable by antibodies", "The target was listed as such in 2022."),
    "disease_loci": ("Loci linked to the disease", "How many genome-wide association loci it had in 2022."),
}
OF_2022 = ("orphan", "small_molecule_tractable", "antibody_tractable", "disease_loci")

SOURCE = Source(
    name="Pharmaprojects",
    phase3_ends_at="approval",
    credit=(
        "Citeline's Pharmaprojects, as released with Nelson et al. (Nature Genetics, 2015), King et al. (2019; "
        "Apache 2.0) and Minikel et al. (Nature, 2024; CC BY 4.0). Joined and relabelled by Phasebook."
    ),
    forward_caveat="The 2018 cohort had been looked at before this model was built, so it is no independent test.",
    history_caveat=(
        "The 2018 export cannot say that a project failed, only that one of its drugs stopped. The forecast never "
        "counts that as a failure. The paper's method and HIST need failures, so when they are trained on 2018 it "
        "stands in for one. The 2022 export covers less than the earlier two: only single-drug programmes added "
        "since 2000. A project that it does not list is lost, and is not scored."
    ),
    columns=dict.fromkeys(OF_2022, Column(Role.FEATURE, Known.EXPORT)),
    dates_its_columns=True,
    labels={name: label for name, (label, _) in COLUMNS.items()},
    notes={name: note for name, (_, note) in COLUMNS.items()},
)


def load_pharmaprojects(server: str = SERVER) -> ProjectTable:
    """The table at the end of 2022, with those of 2013 and 2018 as its snapshots."""
    files = fetch_files(server)
    annotations = Annotations(files)
    tables: list[ProjectTable] = []
    for date, export in zip(DATES, read_exports(files), strict=True):
        projects, left_out = distinct_projects(export)
        parts = [projects, annotations.known_on(date, projects)]
        newest = date == DATES[-1]
        if newest:
            parts.append(annotations.known_in_2022(projects))
        rows = phase_rows(pd.concat(parts, axis="columns"), SOURCE.phase3_ends_at)
        rows = rows[["project_id", "phase", "status", schema.REVIEW, *(name for name in COLUMNS if name in rows)]]
        # In 2018 a pair is `Inactive` if any of its drugs is, as most approved pairs are.
        source = replace(SOURCE, tells_failures=date.year != 2018)
        tables.append(ProjectTable(rows, source, date, tuple(tables) if newest else (), left_out))
    return tables[-1]
