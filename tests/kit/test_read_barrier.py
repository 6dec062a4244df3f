"""Every reference that Java loads goes through BARRIER_CALL_READ: see tests/contract/modules/read_barrier.c."""

import json
import subprocess

import pytest
from outsider import BUILD

MIDDEN = BUILD / "bin/midden"
SCRAMBLING = f"-XX:GC={BUILD}/tests/modules/libread_barrier.so"
EVERY_LOAD = ["-Xmx32m", "-cp", BUILD / "tests/kit/classes", "EveryLoad"]


def output_of(*command):
    return subprocess.check_output(command, text=True, timeout=1800)


@pytest.mark.parametrize("tier", [[], ["-XX:RetranslateThreshold=1"]], ids=["cold", "hot"])
def test_every_kind_of_load_is_healed(tmp_path, tier):
    assert output_of(MIDDEN, SCRAMBLING, f"-XX:GCEvents={tmp_path}/events", *tier, *EVERY_LOAD) == "all loaded\n"
    end = json.loads((tmp_path / "events").read_text().splitlines()[-1])
    assert end["counters"]["healed_slots"] >= end["pauses"] > 60


@pytest.mark.parametrize("engine", [["-Xint"], ["-Xbatch", "-XX:RetranslateThreshold=1", "-XX:CompileThreshold=5"]],
                         ids=["interpreted", "compiled"])
def test_only_the_loads_that_pass_the_tests_reach_the_module(tmp_path, engine):
    assert output_of(MIDDEN, SCRAMBLING, "-XX:ReadTests=sound", f"-XX:GCEvents={tmp_path}/events", *engine,
                     *EVERY_LOAD) == "all loaded\n"
    end = json.loads((tmp_path / "events").read_text().splitlines()[-1])
    healed = end["counters"]["healed_slots"]
    assert 60 < healed <= end["work"]["barrier_slow_paths"] < 2 * healed


def test_a_load_that_is_not_healed_crashes(tmp_path):
    result = subprocess.run([MIDDEN, SCRAMBLING, "-XX:-HealOnRead", *EVERY_LOAD], cwd=tmp_path, capture_output=True,
                            text=True, timeout=60)
    assert result.returncode != 0 and "SIGSEGV" in result.stderr


@pytest.mark.long
@pytest.mark.parametrize("application", ["ecj", "h2", "javac", "jython", "lucene", "xalan"])
def test_an_application_makes_no_other_load(application):
    arguments = output_of(BUILD / "bin/midden-lab", "workload", application).split()
    assert output_of(MIDDEN, SCRAMBLING, "-Xmx256m", "-XX:GCStress=20011", *arguments) == output_of(MIDDEN, *arguments)
