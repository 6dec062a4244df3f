"""The workloads and studies that ship, and the installed lab."""

import re
import subprocess
from pathlib import Path

import pytest
from stored import read_csv

from midden_lab.errors import LabError
from midden_lab.installation import Installation
from midden_lab.study.workloads import catalogue, workload_program

STUDIES = sorted(path.stem for path in (Path(__file__).parents[2] / "experiments/studies").glob("*.toml"))


def test_every_study_is_listed_with_its_question(lab):
    assert re.findall(r"^  (\S+) +\w.*\?$", lab("list").stdout, re.M) == STUDIES


def test_a_missing_jar_names_its_package(installation, tmp_path):
    elsewhere = Installation(tmp_path, installation.jdk, "test")
    elsewhere.workloads.mkdir(parents=True)
    (elsewhere.workloads / "workloads.toml").write_text(
        f'[db]\nabout = ""\nsource = "Main.java"\njars = ["{tmp_path}/db.jar"]\npackage = "libdb-java"')
    with pytest.raises(LabError, match="db.jar: sudo apt-get install libdb-java"):
        workload_program(elsewhere, "db:10")


@pytest.mark.long
def test_every_workload_prints_what_it_prints_on_hotspot(installation, lab, tmp_path):
    lab("compare", "--gc", "appel,hotspot:serial", "--heap", "64m", "--runs", 1, "--no-census", "--out", "out",
        "--allow-no-collection", "--iterations", 2, "--workload", ",".join(catalogue(installation)))
    rows = read_csv(tmp_path / "out/summary.csv")
    assert [row["status"] for row in rows] == ["ok"] * 2 * len(catalogue(installation))


@pytest.mark.long
@pytest.mark.parametrize("study", STUDIES)
def test_a_shipped_study_fails_only_for_lack_of_memory(lab, tmp_path, study):
    lab("run", study, "--runs", 1, "--out", "out")
    assert {row["status"] for row in read_csv(tmp_path / "out/summary.csv")} - {"out of memory"} == {"ok"}


@pytest.mark.long
def test_minheap_shows_the_copy_reserve(lab, subject, tmp_path):
    printed = lab("minheap", "--gc", "markcompact,semispace", "--", "-Dlive=8", *subject).stdout
    compacting, copying = (float(size) for size in re.findall(r"^  \w+ +([\d.]+) MiB", printed, re.M))
    assert copying / compacting == pytest.approx(2, rel=0.1)
    assert not list(tmp_path.iterdir())


@pytest.mark.long
def test_an_installed_lab_needs_no_checkout_and_can_be_moved(installation, tmp_path):
    subprocess.run(["cmake", "--install", installation.prefix, "--prefix", tmp_path / "first"], check=True)
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    assert all(path.resolve().is_relative_to(prefix) for path in prefix.rglob("*"))
    subprocess.run([prefix / "bin/midden-lab", "run", "barriers", "--runs", "1", "--out", tmp_path / "out"], check=True)
    assert {row["status"] for row in read_csv(tmp_path / "out/summary.csv")} == {"ok"}
    assert str(installation.prefix) not in (tmp_path / "out/report.html").read_text()
