"""The lab measures what the user meant, or says that it cannot and fails."""

import os
import shlex
import subprocess

import pytest
from stored import MIB, read_csv

QUICK = ["--heap", "16m", "--runs", "1", "--no-census", "--out", "out"]


def timed_outputs(folder):
    return [path.read_text() for path in folder.rglob("*-timed-*/stdout.txt")]


def test_every_run_and_iteration_reads_the_pipe_that_the_lab_was_given(lab, subject, tmp_path):
    command = ["compare", "--gc", "appel,hotspot:serial", "--iterations", 2, *QUICK, "--", "-Dend=echo", *subject]
    lab(*command, input="in\n")
    assert timed_outputs(tmp_path) == ["true\nin\n" * 2] * 2
    assert "changed: the input of Subject" in lab(*command, input="other\n", code=1).stderr


def test_a_pipe_that_stays_silent_does_not_hang_the_lab(lab, subject):
    reading, writing = os.pipe()
    with open(reading) as pipe, open(writing):
        assert "--input -" in lab("compare", "--gc", "appel", *QUICK, "--", *subject, stdin=pipe).stderr


@pytest.mark.parametrize("iterations", [1, 2])
def test_a_program_that_skips_its_work_is_stopped_until_it_is_prepared(lab, subject, tmp_path, iterations):
    command = ["--gc", "appel", "--iterations", iterations, *QUICK, "--", "-Dend=output", *subject]
    assert "--prepare" in lab("compare", *command, code=1).stderr
    assert not timed_outputs(tmp_path)
    lab("compare", "--prepare", "rm -f output", *command)
    assert timed_outputs(tmp_path) == ["true\n" * iterations]


def test_a_failing_preparation_stops_the_study(lab, subject):
    failed = lab("compare", "--gc", "appel", "--prepare", "echo oh no; exit 3", *QUICK, "--", *subject, code=1)
    assert "exit code 3. oh no" in failed.stderr


def test_output_that_varies_is_noticed_after_two_runs(lab, subject, tmp_path):
    command = ["--gc", "appel,semispace", *QUICK, "--", "-Dend=random", *subject]
    assert "line 2 is '" in lab("compare", *command, code=1).stderr
    assert len(list(tmp_path.rglob("result.json"))) == 2
    lab("compare", "--ignore-lines", r"^\d+$", *command)
    assert [row["status"] for row in read_csv(tmp_path / "out/summary.csv")] == ["ok", "ok"]


def test_a_long_output_is_stored_short_and_compared_whole(lab, subject, tmp_path):
    lab("compare", "--gc", "appel,markcompact,appel -Dmiddle=y", *QUICK, "--heap", "32m", "--", "-Dend=flood", *subject)
    assert [row["status"] for row in read_csv(tmp_path / "out/summary.csv")][3:] == ["ok", "ok", "wrong output"]
    assert max(map(len, timed_outputs(tmp_path))) < 1.1 * MIB


@pytest.mark.parametrize("flags, heap, first_words", [
    ([], "256m", "Nothing was collected"),
    (["-Dend=gc"], "256m", "Only System.gc() collected"),
    (["-Dend=fork", "-Dchild=while [ $((i += 1)) -lt 300000 ]; do :; done"], "16m", "The work is done elsewhere")])
def test_runs_that_say_nothing_of_collectors_are_not_ranked(lab, subject, tmp_path, flags, heap, first_words):
    printed = lab("compare", "--gc", "markcompact", *QUICK[2:], "--heap", heap, "--", *flags, *subject, code=1).stdout
    assert printed.lstrip().startswith(first_words)
    assert "Ranking" not in printed + (tmp_path / "out/report.html").read_text()
    if heap == "256m":
        assert "Ranking" in lab("report", "out", "--allow-no-collection").stdout


def test_a_window_that_the_program_marks_is_all_that_is_measured(installation, lab, subject, tmp_path):
    printed = lab("compare", "--gc", "markcompact,hotspot:serial,appel", *QUICK, "--", "-Dend=marks", *subject).stdout
    ours, theirs, _ = read_csv(tmp_path / "out/results.csv")
    _, *advised = shlex.split(next(line for line in printed.splitlines() if line.startswith("    midden ")))
    assert subprocess.check_output([installation.midden, *advised]) == b"true\n"
    assert int(ours["allocated_bytes"]) == pytest.approx(40_000 * 1024, rel=0.03)
    logged = (tmp_path / "out" / theirs["folder"] / "gc.log").read_text().count("Pause Young")
    assert int(theirs["pauses"]) == pytest.approx(0.4 * logged, abs=2)  # Of 100 MB, 40 are in the window.


def test_the_last_iteration_of_a_jar_is_measured_with_its_threads(installation, lab, subject, tmp_path):
    subprocess.run([installation.jdk / "bin/jar", "cfe", tmp_path / "a.jar", "Subject", "-C", subject[1], "."],
                   check=True)
    lab("compare", "--gc", "markcompact", "--iterations", 3, "--heap", "16m", "--runs", 1, "--out", "out", "--",
        "-Dend=thread", "-jar", "a.jar", "-jar")
    assert timed_outputs(tmp_path) == ["true\n-jar\n" * 3]
    allocated_bytes = int(read_csv(tmp_path / "out/results.csv")[0]["allocated_bytes"])
    assert allocated_bytes == pytest.approx(2 * MIB + 20_000 * 1016 + 40_000 * 1024, rel=0.03)
    lines = (tmp_path / "out/plots/fragmentation.dat").read_text().splitlines()
    census_mib = [float(line.split()[0]) for line in lines if line[0] != "#"]
    assert 0 < min(census_mib) < max(census_mib) < allocated_bytes / MIB
    events = next(tmp_path.rglob("16m-census-1/events.jsonl")).read_text()
    assert events.index('"type":"census"') > events.rindex('"name":"begin"')


def test_a_program_that_exits_cannot_be_iterated(lab, subject):
    failed = lab("compare", "--gc", "appel", "--iterations", 3, *QUICK, "--", "-Dend=exit", *subject, code=1)
    assert "ended the VM in iteration 1 of 3" in failed.stderr


def test_objects_that_the_compiler_removes_are_not_taken_for_skipped_work(lab, subject):
    printed = lab("compare", "--gc", "appel -Xbatch", "--iterations", 3, *QUICK, "--", "-Dend=local", *subject,
                  code=1).stdout
    assert "The compiler removes its objects: with -XX:-DoEscapeAnalysis it allocates 97.7 MiB" in " ".join(
        printed.split())


def test_a_thread_that_dies_fails_its_run_unless_it_dies_in_all(lab, subject, tmp_path):
    lab("compare", "--gc", "appel,appel -Dend=worker", *QUICK, "--", *subject)
    sound, failed = read_csv(tmp_path / "out/results.csv")
    assert (sound["status"], failed["status"]) == ("ok", "error") and "IllegalStateException" in failed["detail"]
    assert "A thread died" in lab("compare", "--gc", "appel", *QUICK[:-1], "all", "--", "-Dend=worker", *subject).stdout
