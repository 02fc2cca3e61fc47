"""Installed outside the checkout, on the barest of tables."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from analysis.data.simulator import simulate
from analysis.publish.sources import Sources
from tests.commands import phasebook

SHIPPED = [
    "src",
    "notebooks",
    "book",
    "_config.yml",
    "_toc.yml",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitignore",
]


def run(*command, cwd):
    subprocess.run(list(map(str, command)), cwd=cwd, check=True)


def install(requirement, folder):
    run(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--python",
        sys.executable,
        "--target",
        "site",
        requirement,
        cwd=folder,
    )
    (work := folder / "an empty folder").mkdir()
    return work, {"PYTHONPATH": str(folder / "site")}


@pytest.fixture
def checkout(tmp_path):
    (copy := tmp_path / "checkout").mkdir()
    for name in SHIPPED:
        source = Sources.installed().root / name
        (shutil.copytree if source.is_dir() else shutil.copy)(source, copy / name)
    return copy


def test_the_wheel_builds_a_book_that_explains_what_its_table_lacks(checkout, tmp_path):
    run(sys.executable, "-m", "uv", "build", "-q", "--wheel", "--out-dir", tmp_path, cwd=checkout)
    work, installed = install(next(tmp_path.glob("*.whl")), tmp_path)
    # Marks the installed copy, to show that the book is built from it and not from this checkout.
    (tmp_path / "site/analysis/_sources/book/glossary.md").write_text("# From the wheel", encoding="utf-8")
    simulate(n_projects=400).projects[["indication", "phase", "status"]].to_csv(work / "bare.csv", index=False)

    done = phasebook(
        "build", "--data", "bare.csv", "-p", "repeats", "1", "-p", "models", "BART,DT", cwd=work, **installed
    )
    pages = {path.stem: path.read_text(encoding="utf-8") for path in (work / "_build" / "html").glob("*.html")}
    assert "warned" not in done.stderr, done.stderr
    assert "From the wheel" in pages["glossary"]
    assert "Phase III is too small" in pages["models"]
    assert "needs a <code>molecule</code> or a <code>mechanism</code>" in pages["leakage"]
    assert "not tested forward" in pages["index"]
    assert "Simulated data" not in pages["index"]


def test_an_install_from_git_forks_and_runs_a_notebook_saved_with_another_kernel(checkout, tmp_path, require):
    require(shutil.which("git"), "git is not installed")
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm Test"):
        run("git", *command.split(), cwd=checkout)
    work, installed = install(f"git+{checkout.as_uri()}", tmp_path)

    phasebook("fork", "data", "my data.ipynb", cwd=work, **installed)
    notebook = nbformat.read(work / "my data.ipynb", 4)
    notebook.metadata.kernelspec.name = "somebody-elses"
    nbformat.write(notebook, work / "my data.ipynb")
    phasebook("run", "my data.ipynb", cwd=work, **installed)
    assert "8,785 clinical projects" in (work / "_build" / "html" / "my-data.html").read_text(encoding="utf-8")
