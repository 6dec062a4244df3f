"""Runs a command in an empty folder, and compares its output and exit code with a file.

    expect.py EXPECTED RELEASE COMMAND...

A line of the file that starts like "{21 25} " is expected only on those releases of the JDK.
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

expected = re.sub(r"^\{((?:17|21|25| )+)\} (.*\n)", lambda line: line[2] if sys.argv[2] in line[1].split() else "",
                  Path(sys.argv[1]).read_text(encoding="utf-8"), flags=re.MULTILINE)
with tempfile.TemporaryDirectory() as scratch:
    done = subprocess.run(sys.argv[3:], cwd=scratch, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8")
actual = f"{done.stdout}exit {done.returncode}\n"
sys.stdout.writelines(difflib.unified_diff(expected.splitlines(True), actual.splitlines(True), "expected", "actual"))
sys.exit(actual != expected)
