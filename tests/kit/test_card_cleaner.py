"""No store that Java makes is lost to a collector that cleans cards: see tests/contract/modules/card_cleaner.c."""

import json
import subprocess

import pytest
from outsider import BUILD


@pytest.mark.parametrize("mode", ["at-stores", "concurrently"])
def test_every_kind_of_store_tests_its_card_afterwards(tmp_path, mode):
    result = subprocess.run([BUILD / "bin/midden", f"-XX:GC={BUILD}/tests/modules/libcard_cleaner.so", "-Xmx32m",
                             f"-XX:CleanCards={mode}", "-XX:+VerifyGC", "-XX:GCEvents=events", "-cp",
                             BUILD / "tests/kit/classes", "EveryStore"],
                            cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.stdout == "all stored\n", result.stderr
    if mode == "at-stores":
        assert json.loads((tmp_path / "events").read_text().splitlines()[-1])["counters"]["cleaned_cards"] > 500
