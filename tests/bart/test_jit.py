import os
import subprocess
import sys

import pytest

KERNELS = """
from analysis.bart.jit import entry
print(entry(lambda x: x + 1)(1))
"""


@pytest.mark.parametrize("named", [True, False])
def test_code_compiles_where_neither_the_install_nor_the_home_can_be_written(tmp_path, named):
    (tmp_path / "kernels.py").write_text(KERNELS)
    # Even root cannot make a folder where a file is.
    (blocked := tmp_path / "__pycache__").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    environment = os.environ | homes | {"PHASEBOOK_CACHE_DIR": str(tmp_path / "cache") if named else ""}
    done = subprocess.run([sys.executable, "kernels.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout == "2\n", done.stderr
    assert any(tmp_path.glob("cache/numba/*/*.nbi")) == named
