"""A list of assets to fill in. Its drugs and figures are invented, and show how each column is used."""

import pandas as pd

_ASSETS: list[tuple[str, str, str, int, dict[str, object]]] = [
    ("Example 1", "Non-small cell lung cancer", "III", 1800, {"phase3_cost ($M)": 120, "must_fund": "yes"}),
    ("Example 2", "Breast cancer", "II", 1200, {"override_phase2": "55%", "override_reason": "Strong interim data"}),
    ("Example 3", "Ovarian cancer", "II", 600, {"phase2_cost ($M)": 25, "phase3_cost ($M)": 110, "phase3_years": 3}),
    ("Example 4", "Multiple myeloma", "I", 900, {"ramp_years": 4, "sales_years": 12, "margin": "60%"}),
    ("Example 5", "Pancreatic cancer", "I", 700, {"must_fund": "no"}),
    ("Example 6", "Melanoma", "filed", 400, {"review_cost ($M)": 10, "review_years": 0.5}),
]
_STAGES = ("phase1", "phase2", "phase3", "review")
_NEEDED = ["drug", "indication", "phase", "peak_sales ($M)"]
_OPTIONAL = [
    *("company", "mechanism", "readout_date"),
    *(f"override_{stage}" for stage in _STAGES),
    *("override_reason", "must_fund"),
    *(f"{stage}_cost ($M)" for stage in _STAGES),
    *(f"{stage}_years" for stage in _STAGES),
    *("ramp_years", "sales_years", "margin", "erosion"),
]


def example_list() -> pd.DataFrame:
    """Six assets, under every column that a list may have for its odds, timing and sales."""
    rows = [dict(zip(_NEEDED, needed, strict=True)) | more for *needed, more in _ASSETS]
    rows[0]["readout_date"] = f"{pd.Timestamp.today().year + 1}-06-30"
    return pd.DataFrame(rows, columns=_NEEDED + _OPTIONAL)
