"""Generated programs print what HotSpot prints, however they are compiled and under every collector."""

import os
from pathlib import Path

import pytest
from fuzz import EARLY, MODES, Batch

BUILD = Path(os.environ["MIDDEN_BUILD"])
COLLECTORS = sorted({path.stem.removeprefix("lib") for path in BUILD.glob("lib/midden/collectors/*.so")} - {"epsilon"})
# Verification is slow, so it gets a heap that seldom fills.
HEAPS = {"tiny": "-Xmx8m", "stressed": "-XX:GCStress=4999", "verified": "-Xmx24m -XX:+VerifyGC -XX:+DeoptimizeALot"}
BATCH_SIZE = 100


def under(collector, heap):
    return f"{EARLY} -XX:GC={collector} {HEAPS[heap]}" + (" -XX:+CollectCycles" if collector == "refcount" else "")


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return Batch(BUILD, tmp_path_factory.mktemp("few"), 0, 12)


@pytest.mark.parametrize("mode", MODES)
def test_each_mode(few, mode):
    assert list(few.failures(MODES[mode])) == []


@pytest.mark.parametrize("collector", COLLECTORS)
def test_each_collector(few, collector):
    assert list(few.failures(under(collector, "tiny"))) == []


@pytest.mark.long
@pytest.mark.parametrize("number", range(1, 41))
def test_thousands_of_seeds(tmp_path, number):
    """Each batch meets every mode, and one collector in every kind of heap."""
    batch = Batch(BUILD, tmp_path, number * BATCH_SIZE, BATCH_SIZE)
    settings = [*MODES.values(), *(under(COLLECTORS[number % len(COLLECTORS)], heap) for heap in HEAPS)]
    assert [failure for flags in settings for failure in batch.failures(flags)] == []
