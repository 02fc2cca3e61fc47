import ast
import re
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import analysis

PACKAGE = Path(analysis.__file__).parent
# A module imports only from its own part and from those before it.
LAYERS = """errors atomic auc contents cache settings workers bart binned_trees data experiment
            features models validation description forecast decisions study exhibits publish cli"""


def parts_used(source, package):
    """The parts of `analysis` that a module of `package` imports, in any of Python's ways."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and re.search(r"(import_module|__import__)$", ast.unparse(node.func)):
            assert isinstance(node.args[0], ast.Constant), "an import that is named at run time cannot be checked"
            names.append(resolve_name(node.args[0].value, package))
    # `from analysis import Study` reaches the part that the name comes from.
    homes = [analysis._HOMES.get(name.removeprefix("analysis."), name) for name in names]
    return {name.split(".")[1] for name in homes if name.startswith("analysis.")}


def imports():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        place = path.relative_to(PACKAGE.parent).with_suffix("").parts
        yield from ((place[1], used) for used in parts_used(path.read_bytes(), ".".join(place[:-1])))


@pytest.mark.parametrize(
    "line",
    [
        "import analysis.study",
        "import analysis.study as front",
        "from analysis import study",
        "from analysis import Study",
        "from analysis.study import Study",
        "from .. import study",
        "from ..study import Study",
        "def late():\n    import analysis.study",
        "importlib.import_module('analysis.study')",
        "import_module('..study', __package__)",
        "__import__('analysis.study')",
    ],
)
def test_every_form_of_import_is_seen(line):
    assert parts_used(line, "analysis.data") == {"study"}


def test_imports_flow_one_way():
    order = LAYERS.split()
    assert {(part, used) for part, used in imports() if order.index(used) > order.index(part)} == set()


def test_bart_imports_nothing_else_of_ours():
    assert {used for part, used in imports() if part == "bart"} == {"bart"}


@pytest.mark.parametrize("part", ["decisions", "exhibits"])
def test_decisions_and_exhibits_fit_nothing(part):
    assert not {used for user, used in imports() if user == part} & {"bart", "features", "models"}


def test_exhibits_only_show_what_they_are_given():
    allowed = {"exhibits", "data", "settings", "errors", "cache"}
    assert {used for part, used in imports() if part == "exhibits"} <= allowed


def test_no_two_classes_share_a_name():
    sources = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^(?:class|type) ([A-Z]\w+)", source, re.M))
    assert [name for name, count in names.items() if count > 1] == []
