"""The real command on real VMs."""

import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from stored import MIB, read_csv, wait_for

from midden_lab import cli, errors

QUICK = ["--heap", "16m", "--runs", "1", "--no-census", "--out", "out"]


def statuses(folder):
    return {row["collector"]: row["status"] for row in read_csv(folder / "summary.csv")}


def results(folder):
    return {path: path.read_text() for path in folder.rglob("result.json")}


def test_compare_interleaves_and_takes_the_census_apart(lab, subject, tmp_path):
    words = ["two words", "$HOME `x`", "-Xmx1g"]
    printed = lab("compare", "--gc", "SemiSpace,markcompact,hotspot:serial", "--heap", "16M", "--runs", 2, "--out",
                  "o:%p 'x", "--", *subject, *words).stdout
    out = tmp_path / "o:%p 'x"
    assert printed.endswith(f"Report: {out}/report.html\n")
    rows = read_csv(out / "results.csv")
    assert [(row["status"], int(row["pauses"]) > 0) for row in rows] == [("ok", True)] * 6
    assert all((out / row["folder"] / "stdout.txt").read_text().splitlines() == ["true", *words] for row in rows)
    in_order = sorted(results(out), key=lambda path: path.stat().st_mtime_ns)
    assert [path.parent.name for path in in_order] == [
        "16m-trial-1", "16m-trial-2", *["16m-timed-1"] * 3, *["16m-timed-2"] * 3, *["16m-census-1"] * 2]
    assert ["GCCensus" in path.read_text() for path in in_order] == [False] * 8 + [True] * 2
    assert ["-Xbatch" in path.read_text() for path in in_order[2:]] == [False] * 6 + [True] * 2
    semispace, markcompact, _ = read_csv(out / "summary.csv")
    assert int(semispace["after_gc_reserve_bytes"]) == pytest.approx(8 * MIB, rel=0.1)
    assert (markcompact["after_gc_reserve_bytes"], markcompact["after_gc_dead_bytes"]) == ("0", "0")
    assert 2 * MIB < int(markcompact["after_gc_live_bytes"]) < 4 * MIB


def test_each_kind_of_failure_is_recorded(lab, subject, tmp_path):
    expected = {"appel": "ok", "semispace": "ok", "appel -Dlive=99": "out of memory", "appel -Dend=crash": "crash",
                "appel -Dend=wrong": "wrong output", "appel -Dend=error": "error", "appel -Dend=hang": "time-out"}
    printed = lab("compare", "--gc", ",".join(expected), "--timeout", 4, *QUICK, "--runs", 2, "--", *subject).stdout
    assert {row["collector"] for row in read_csv(tmp_path / "out/results.csv") if row["run"] == "2"} == {
        "appel", "semispace", "appel -Dend=wrong"}
    assert statuses(tmp_path / "out") == expected
    assert "IllegalStateException: on purpose" in (tmp_path / "out/report.html").read_text()
    assert re.search(r"out of memory at 16 MiB: 1\d\.\d MiB of 16 MiB were live", printed)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_study_resumes(installation, lab, subject, tmp_path, ending):
    command = ["compare", "--gc", "semispace,appel -Dend=wait", *QUICK, "--", *subject]
    with subprocess.Popen([installation.lab, *command], cwd=tmp_path, stdin=subprocess.DEVNULL,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as first:
        wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        assert "another midden-lab is running" in lab(*command, code=1).stderr
        first.send_signal(ending)
    command_line = Path("/proc", (tmp_path / "pid").read_text(), "cmdline")
    wait_for(lambda: not command_line.exists() or not command_line.read_bytes())
    finished = results(tmp_path)
    assert all("semispace" in str(path) for path in finished) and len(finished) >= 2
    (tmp_path / "go").touch()
    lab(*command)
    assert set(statuses(tmp_path / "out").values()) == {"ok"} and finished.items() < results(tmp_path).items()


def test_a_rebuilt_module_is_a_different_study(installation, lab, subject, tmp_path):
    shutil.copy(installation.modules()["semispace"], tmp_path / "libmine.so")
    command = ["compare", "--gc", "./libmine.so", *QUICK, "--", *subject]
    lab(*command)
    assert statuses(tmp_path / "out") == {"mine": "ok"}
    stored = (results(tmp_path), (tmp_path / "out/study.json").read_text())
    assert "different study (changed: programs)" in lab(*command, "more", code=1).stderr
    shutil.copy(installation.modules()["markcompact"], tmp_path / "libmine.so")
    assert f"different study (changed: {tmp_path}/libmine.so)" in lab(*command, code=1).stderr
    assert (results(tmp_path), (tmp_path / "out/study.json").read_text()) == stored


def test_two_builds_of_a_module_are_told_apart_by_their_folders(installation, lab, subject, tmp_path):
    for folder, name in (("old", "semispace"), ("new", "markcompact")):
        (tmp_path / folder / "build").mkdir(parents=True)
        shutil.copy(installation.modules()[name], tmp_path / folder / "build/libmine.so")
    lab("compare", "--gc", "old/build/libmine.so,new/build/libmine.so", "--baseline", "old/build/libmine.so", *QUICK,
        "--", *subject)
    old, new = read_csv(tmp_path / "out/summary.csv")
    assert (old["collector"], new["collector"], old["wall_ratio"]) == ("mine (old)", "mine (new)", "1")
    assert int(old["pauses"]) > int(new["pauses"])


def test_a_sweep_gives_each_value_to_the_vm(lab, subject, tmp_path):
    lab("compare", "--gc", "appel", "--sweep", "-Xmn=2m,8m", "--baseline", "appel", *QUICK, "--", *subject)
    small, large, baseline = read_csv(tmp_path / "out/summary.csv")
    assert [row["collector"] for row in (small, large, baseline)] == ["appel -Xmn=2m", "appel -Xmn=8m", "appel"]
    assert int(small["pauses"]) > 2 * int(large["pauses"])
    assert "8m" in (tmp_path / "out/plots/sweep.svg").read_text()


def test_rounds_are_added_until_the_budget_ends_and_a_second_sitting_adds_none(lab, subject, tmp_path):
    command = ["compare", "--gc", "appel,appel -Dend=wrong,markcompact", "--heap", "16m", "--budget", 1, "--no-census",
               "--out", "out", "--", *subject]
    lab(*command)
    appel, wrong, markcompact = (int(row["runs"]) for row in read_csv(tmp_path / "out/summary.csv"))
    assert appel == markcompact >= 3 and wrong == 1
    before = results(tmp_path)
    lab(*command)
    assert results(tmp_path) == before


@pytest.mark.parametrize("command", [["compare", "--gc", "appel", *QUICK], ["sites"]])
def test_a_killed_lab_leaves_no_grandchild(installation, subject, tmp_path, command):
    child = "-Dchild=setsid sh -c 'echo $$ > pid; exec sleep 600' & wait"
    with subprocess.Popen([installation.lab, *command, "--", "-Dend=fork", child, *subject],
                          cwd=tmp_path, stdin=subprocess.DEVNULL) as running:
        wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        running.kill()
    wait_for(lambda: not Path("/proc", (tmp_path / "pid").read_text().strip()).exists())


def test_a_full_disk_is_named_and_fails_no_collector(installation, subject, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ["compare", "--gc", "appel", "--input", "/dev/null", *QUICK, "--", *subject]
    with monkeypatch.context() as full:
        full.setattr(errors, "FULL_DISK_BYTES", 1 << 62)
        assert cli.main(installation, command) == 1
    assert re.search(f"cannot write {tmp_path}/out/runs/.*No space left.*the same command resumes",
                     capsys.readouterr().err)
    assert not results(tmp_path)


def test_a_folder_of_other_files_is_left_alone(lab, subject, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/results.csv").write_text("mine")
    assert "holds other files" in lab("compare", "--gc", "appel", *QUICK, "--", *subject, code=1).stderr
    assert [(path.name, path.read_text()) for path in (tmp_path / "out").iterdir()] == [("results.csv", "mine")]


def test_heaps_are_multiples_of_the_minimum(lab, subject, tmp_path):
    lab("compare", "--gc", "semispace", "--heap", "1.5x,3x", "--runs", 1, "--no-census", "--out", "out", "--",
        "-Dlive=8", *subject)
    minimum = json.loads(next(tmp_path.rglob("minimum-heap.json")).read_text())["bytes"]
    assert 8 * MIB < minimum < 11 * MIB
    rows = read_csv(tmp_path / "out/summary.csv")
    assert [row["status"] for row in rows] == ["out of memory", "ok"]
    assert int(rows[1]["heap_bytes"]) == 3 * minimum


@pytest.mark.parametrize("arguments, message", [
    ("compare --gc appell -- Main", "did you mean 'appel'"),
    ("compare --heaps 8m -- Main", "did you mean '--heap'"),
    ("compaer", "did you mean 'compare'"),
    ("compare --gc appel Main", "the Java arguments go after --"),
    ("compare --gc appel", "name a program after --"),
    ("compare --gc appel -- NoSuchClass", "Could not find or load main class NoSuchClass"),
    ("compare --gc appel --sweep SurvivorRatio=2 -- Main", "two or more values"),
    ("compare --gc appel --ignore-lines ( -- Main", "is not a regular expression"),
    ("compare --gc appel --input none -- Main", "there is no input file none"),
    ("compare --gc appel --iterations 2 -- Main.java", "needs the main class on the command line"),
    ("run fragmentaton", "did you mean 'fragmentation'"),
    ("report .", "holds no results")])
def test_misuse_is_refused_before_any_run(lab, tmp_path, arguments, message):
    assert message in lab(*arguments.split(), code=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("flag, message", [("-Xmx1g", "MaxHeapSize=1073741824"), ("-XX:GC=appel", "GC=appel")])
def test_an_argument_file_cannot_overrule_the_study(lab, subject, tmp_path, flag, message):
    (tmp_path / "options").write_text(flag)
    assert message in lab("compare", "--gc", "appel,cms", *QUICK, "--", "@options", *subject, code=1).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("rows, flag, message", [
    (["appel", "--sweep", "SurvivorRatio=2,8"], "-XX:SurvivorRatio=4", "SurvivorRatio=4"),
    (["appel,appel -Xmn2m"], "-Xmn2m", "MaxNewSize=2097152"),
    (["appel,appel -Xint"], "-Xint", "UseCompiler=false"),
    (["hotspot:serial", "--sweep", "-Dlive=1,2"], "-Dlive=3", "-Dlive=3")])
def test_a_program_cannot_overrule_the_flags_that_are_compared(lab, subject, tmp_path, rows, flag, message):
    (tmp_path / "options").write_text(flag)
    assert f"gets {message}, but" in lab("compare", "--gc", *rows, *QUICK, "--", "@options", *subject, code=1).stderr


def test_the_environment_cannot_overrule_a_sweep(lab, subject, monkeypatch):
    monkeypatch.setenv("_JAVA_OPTIONS", "-XX:SurvivorRatio=4")
    failed = lab("compare", "--gc", "appel", "--sweep", "SurvivorRatio=2,8", *QUICK, "--", *subject, code=1)
    assert "gets SurvivorRatio=4, but" in failed.stderr


def test_a_flag_that_the_collector_lacks_is_refused_before_any_run(lab, subject, tmp_path):
    assert "SurvivorRatio" in lab("compare", "--gc", "appel -XX:SurvivorRato=2", "--", *subject, code=1).stderr
    assert not list(tmp_path.iterdir())
