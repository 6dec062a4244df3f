"""Both engines run the tests that a module gives for its barrier: see tests/contract/modules/boundary.c."""

import json
import subprocess

import pytest
from outsider import BUILD

BOUNDARY = [BUILD / "bin/midden", f"-XX:GC={BUILD}/tests/modules/libboundary.so", "-XX:+VerifyGC", "-Xmx48m", "-Xmn8m"]


@pytest.mark.parametrize("engine", ["-Xint", "-Xbatch"])
def test_only_stores_from_old_to_young_reach_the_module(tmp_path, engine):
    """Of 3.6 million stores, those of static fields do, once the class's mirror is old. Those of new links do not."""
    command = [*BOUNDARY, engine, "-XX:MaxTenuringThreshold=0", f"-XX:GCEvents={tmp_path}/events", "-cp",
               BUILD / "tests/kit/classes", "Hoard"]
    assert subprocess.check_output(command, text=True, timeout=600) == "300000\n"
    calls = json.loads((tmp_path / "events").read_text().splitlines()[-1])["work"]["barrier_slow_paths"]
    assert 250_000 < calls < 3_300_000
