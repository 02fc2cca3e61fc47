"""Run `phasebook` as a user does."""

import os
import subprocess
import sys


def phasebook(*arguments, cwd, check=True, **environment):
    command = [sys.executable, "-P", "-c", "from analysis.cli import main; main()", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == check, done.stderr
    return done
