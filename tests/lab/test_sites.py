"""`midden-lab sites`, on a program whose lifetimes are known."""

import csv
import math
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from midden_lab.sites.survival import Samples, age_edges, falling, lifetime, middles, survival
from midden_lab.units import KIB, MIB

SOURCE = Path(__file__).with_name("Lifetimes.java")
TURNS = 100_000


@pytest.fixture(scope="module")
def program(installation, tmp_path_factory):
    classes = tmp_path_factory.mktemp("lifetimes")
    subprocess.run([installation.jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", classes, SOURCE,
                    SOURCE.with_name("Escapes.java")], check=True)
    return ["-cp", str(classes), "Lifetimes"]


def rows_by_name(folder):
    """The largest row of each line that a comment names."""
    with open(folder / "sites.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sum(float(row["share_percent"]) for row in rows) == approx(100, abs=0.5)
    names = {f"Lifetimes.java:{number})": text.partition("; // ")[2].partition(":")[0]
             for number, text in enumerate(SOURCE.read_text().splitlines(), 1) if "; // " in text}
    return {names[place]: {key: text if key in ("site", "class", "via") else float(text) for key, text in row.items()}
            for row in reversed(rows) if (place := row["site"].rpartition("(")[2]) in names}


def check_lifetimes(rows):
    assert {name: (rows[name]["class"], rows[name]["objects"], rows[name]["bytes"] / TURNS)
            for name in ("instant", "near", "far", "some", "kept")} == {
        "instant": ("long[]", TURNS, 512), "near": ("int[]", TURNS, 256), "far": ("short[]", TURNS, 128),
        "some": ("char[]", TURNS, 112), "kept": ("Lifetimes$Kept", TURNS, 16)}
    assert rows["instant"]["p90_lifetime_bytes"] < 64 and rows["instant"]["mean_live_bytes"] == 0
    assert rows["near"]["median_lifetime_bytes"] == approx(100 * KIB, rel=0.1)
    assert rows["near"]["survives_64k_percent"] > 98 and rows["near"]["survives_1m_percent"] < 1
    assert rows["far"]["median_lifetime_bytes"] == approx(4 * MIB, rel=0.1)
    assert rows["far"]["mean_live_bytes"] == approx(4096 * 128, rel=0.15)
    assert rows["some"]["median_lifetime_bytes"] < KIB and rows["some"]["survives_1m_percent"] == approx(25, abs=6)
    assert rows["some"]["p90_lifetime_bytes"] == approx(4 * MIB, rel=0.15)
    assert rows["kept"]["median_lifetime_bytes"] == math.inf and rows["kept"]["survives_256m_percent"] == 100
    assert rows["kept"]["live_at_end_bytes"] == approx(16 * TURNS, rel=0.25)
    assert rows["list"]["via"].startswith("java.util.Arrays.copyOf(") and rows["list"]["class"] == "java.lang.Object[]"
    assert rows["list"]["survives_256m_percent"] == approx(33, abs=1)  # Each array is half as large again as the last.


@pytest.mark.parametrize("collector", [
    "appel", "appel -Xint", "refcount", *(pytest.param(name, marks=pytest.mark.long) for name in ("g1", "epsilon"))])
def test_known_lifetimes_are_found(collector, lab, program, tmp_path):
    heap = "256m" if collector == "epsilon" else "16m"
    said = lab("sites", "--gc", collector, "--heap", heap, "--out", "out", "--", *program, TURNS).stdout
    check_lifetimes(rows_by_name(tmp_path / "out"))
    assert said.startswith("turned\n") and "long[] at Lifetimes.turn(Lifetimes.java:" in said
    assert "short[] at Lifetimes.java:" in (tmp_path / "out/plots/survival.svg").read_text()


@pytest.mark.long
def test_known_lifetimes_are_found_under_every_collector(installation, lab, program, tmp_path):
    for name in set(installation.modules()) - {"epsilon"}:
        lab("sites", "--gc", f"{name} -XX:+VerifyGC", "--heap", "24m", "--out", name, "--", *program, TURNS)
        check_lifetimes(rows_by_name(tmp_path / name))


def test_compiled_code_allocates_only_what_escapes_and_alike_under_every_barrier(lab, program, tmp_path):
    def points(collector):
        lab("sites", "--gc", collector, "--out", "out", "--", *program[:2], "Escapes")
        with open(tmp_path / "out/sites.csv", newline="") as file:
            return {row["site"]: int(row["objects"]) for row in csv.DictReader(file) if row["class"] == "Escapes$Point"}

    local, kept = "Escapes.turn(Escapes.java:8)", "Escapes.turn(Escapes.java:9)"
    compiled = points("markcompact")
    assert compiled[local] < 5000 and compiled[kept] == 100_000 and points("shenandoah") == compiled
    assert points("markcompact -XX:-DoEscapeAnalysis") == {local: 100_000, kept: 100_000}


def test_threads_are_counted_exactly(lab, program, tmp_path):
    lab("sites", "--heap", "16m", "--out", "out", "--", *program, TURNS, 4)
    rows = rows_by_name(tmp_path / "out")
    assert (rows["instant"]["objects"], rows["far"]["bytes"]) == (TURNS, TURNS * 128)


def test_interrupted_program_still_has_its_sites(installation, program, tmp_path):
    with subprocess.Popen([installation.lab, "sites", "--out", tmp_path, "--", *program, "2000", "1", "wait"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as lab:
        assert lab.stdout.readline() == "turned\n"
        lab.send_signal(signal.SIGTERM)
        assert lab.wait(timeout=120) == 1 and "the figures cover what ran" in lab.stderr.read()
    assert rows_by_name(tmp_path)["instant"]["objects"] == 2000


@pytest.mark.parametrize("arguments, message", [
    ([], "give one program"),
    (["--gc", "hotspot:g1", "--", "Main"], "one of midden's collectors"),
    (["--heap", "lots", "--", "Main"], "is not a size"),
    (["--", "-XX:+NoSuchFlag", "Main"], "before it wrote its sites")])
def test_wrong_command_is_refused(arguments, message, lab, tmp_path):
    assert message in lab("sites", "--out", "out", *arguments, code=1).stderr
    assert not (tmp_path / "out/sites.csv").exists()


def test_curve_falls_and_holds_its_level_where_nothing_was_seen():
    values, weights = np.array([0, 0.8, 0, 0.2, 0.5, 0.1]), np.array([0, 1, 0, 2, 1, 1.0])
    assert falling(values, weights) == approx([1, 0.8, 0.8, 0.3, 0.3, 0.1])


def test_lifetimes_far_shorter_than_the_gap_between_checks_are_recovered():
    random = np.random.default_rng(1)
    checks = np.cumsum(random.integers(5_000, 15_000, 400))
    birth = np.arange(1, 200_000) * 20
    death = birth + random.exponential(1000, len(birth))
    samples = Samples(0 * birth, birth, 0 * birth + 20, np.searchsorted(checks, birth), np.searchsorted(checks, death))
    edges = age_edges(int(birth[-1]))
    [curve] = survival(samples, checks, edges, 1)
    assert curve == approx(np.exp(-middles(edges) / 1000), abs=0.06)
    assert lifetime(curve, edges, 0.5) == approx(1000 * math.log(2), rel=0.1)
