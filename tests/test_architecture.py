import ast
from pathlib import Path

import analysis

PACKAGE = Path(analysis.__file__).parent
# A module imports only from its own part and from those before it.
LAYERS = """errors auc contents cache settings workers bart data experiment
            features models validation forecast study exhibits publish cli"""


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = Path(path.relative_to(PACKAGE).parts[0]).stem
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("analysis.") and part != "__init__":
                yield part, node.module.split(".")[1]


def test_imports_flow_one_way():
    order = LAYERS.split()
    assert {(part, used) for part, used in imports() if order.index(used) > order.index(part)} == set()


def test_bart_imports_nothing_else_of_ours_and_exhibits_fit_nothing():
    assert {used for part, used in imports() if part == "bart"} == {"bart"}
    assert {used for part, used in imports() if part == "exhibits"} <= {
        "exhibits",
        "data",
        "settings",
        "errors",
        "cache",
    }
