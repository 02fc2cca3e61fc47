"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd


def run_r(code, **tables):
    """What R prints for `code`, in which each keyword is a matrix. `RSCRIPT` names the interpreter."""
    with tempfile.TemporaryDirectory() as folder:
        for name, values in tables.items():
            pd.DataFrame(values).astype(float).to_csv(Path(folder, f"{name}.csv"), index=False, na_rep="NA")
            code = f"{name} <- as.matrix(read.csv('{name}.csv'))\n{code}"
        Path(folder, "script.R").write_text(code, encoding="utf-8")
        command = [os.environ.get("RSCRIPT", "Rscript"), "script.R"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()


def reference_matrix():
    """The arrays of the file named on the command line: `X_train`, `y_train`, `X_test` and `y_test`."""
    if len(sys.argv) < 2:
        sys.exit("Name a .npz file that holds X_train, y_train, X_test and y_test.")
    with np.load(sys.argv[1]) as arrays:
        return [arrays[name] for name in ("X_train", "y_train", "X_test", "y_test")]


def show(records):
    """Print records as a Markdown table."""
    frame = pd.DataFrame(records).astype(object).fillna("–")
    for row in [frame.columns, ["---"] * frame.shape[1], *frame.to_numpy()]:
        print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)
