"""Crash reports, thread dumps, and what the VM prints about itself."""
import itertools
import json
import os
import re
import resource
import signal
import subprocess

import pytest

from launching import CLASSES, ENVIRONMENT, HERE, MIDDEN, output, probe, run

CRASHING = ["-Xmx16m", f"-XX:GC={HERE}/libboot_crashing.so"]
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.mark.parametrize("bug, number, phrase", [
    ("null", signal.SIGSEGV, "collect_badly+0x"),
    ("recursion", signal.SIGSEGV, "mark_recursively+0x"),
    ("check", signal.SIGABRT, "the work list is not empty"),
    ("overrun", signal.SIGABRT, "overrun_work_list+0x"),
])
def test_a_crash_in_a_module_is_reported(bug, number, phrase):
    result = probe([*CRASHING, f"-XX:Bug={bug}"], "collect")
    assert result.returncode == -number
    for expected in (phrase, f"Signal: {number.name}", "(libboot_crashing.so+0x", "at Probe.main(Probe.java:",
                     "Collector: crashing", "Phase: Mark", "Only Space", f"-XX:Bug={bug}"):
        assert expected in result.stderr


def test_a_collectors_own_thread_can_report_that_its_stack_overflowed():
    result = probe([*CRASHING, "-XX:Bug=background"], "collect")
    assert result.returncode == -signal.SIGSEGV
    assert 'on thread "Marker"' in result.stderr and "mark_recursively+0x" in result.stderr


def test_a_report_that_cannot_be_saved_says_so():
    errors = probe([*CRASHING, "-XX:ErrorFile=/dev/full"], "collect").stderr
    assert "collect_badly" in errors and "cannot be saved in /dev/full: No space left" in errors


@pytest.mark.parametrize("options, action", [([*CRASHING, "-XX:OnError"], "collect"),
                                             (["-Xmx16m", "-XX:OnOutOfMemoryError"], "exhaust")])
def test_a_command_runs_when_things_go_wrong(options, action):
    result = probe([*options[:-1], options[-1] + "=test %p = $PPID && echo told"], action)
    assert "told" in result.stdout.splitlines()


def test_the_report_can_be_saved(tmp_path):
    result = probe([*CRASHING, f"-XX:ErrorFile={tmp_path}/crash-%p.log"], "collect")
    [file] = tmp_path.iterdir()
    assert re.fullmatch(r"crash-\d+\.log", file.name) and str(file) in result.stderr
    assert "collect_badly" in file.read_text()


def test_sigquit_shows_owners_and_deadlocks_and_the_program_goes_on():
    with subprocess.Popen([MIDDEN, "-cp", CLASSES, "Probe", "deadlock"], stdout=subprocess.PIPE, text=True,
                          env=ENVIRONMENT) as process:
        try:
            assert process.stdout.readline() == "stuck\n"
            process.send_signal(signal.SIGQUIT)
            dump = "".join(itertools.takewhile(lambda line: "Java stacks" not in line, process.stdout))
        finally:
            process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    left, right = (re.search(rf'^"{name}" #.*?\n\n', dump, re.S | re.M)[0] for name in ("left", "right"))
    monitor = re.search(r"- locked (<0x\w+> \(a Probe\$Other\))", left)[1]
    assert "State: BLOCKED" in right and f'- waiting to lock {monitor} owned by "left"' in right
    assert re.search(r'parking to wait for .*ReentrantLock.* owned by "right"', left)
    assert re.search(r"at Probe.lambda\$deadlock.*\n\t- locked", left)
    assert re.search(r"Unsafe.park.*\n\t- parking", left) and re.search(r" nid=0x[1-9a-f]", left)
    assert re.search(r'^"waiter" #.*\n.*\n.*\n\t- waiting on (<0x\w+>).*\n(\tat .*\n)+\t- locked \1', dump, re.M)
    assert 'which is held by "left"' in dump and 'which is held by "right"' in dump and "Found 1 deadlock." in dump


def test_sigquit_during_a_slow_start_waits_for_the_vm(tmp_path):
    os.mkfifo(tmp_path / "options")
    command = [MIDDEN, f"-XX:VMOptionsFile={tmp_path}/options", "-cp", CLASSES, "Probe", "deadlock"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            with open(tmp_path / "options", "w") as options:  # The VM is held here, before it has read any flag.
                process.send_signal(signal.SIGQUIT)
                options.write("-Xms64m -XX:+AlwaysPreTouch")
            assert any("Full thread dump" in line for line in process.stdout)
        finally:
            process.terminate()


def test_an_embedding_programs_handler_repairs_its_own_faults_and_hears_of_ours():
    assert output(run(HERE / "boot_guarded_page")) == "repaired 1 fault, read 7"
    result = run(HERE / "boot_guarded_page", *CRASHING)
    assert result.returncode == 42 and "collect_badly" in result.stderr


def test_exit_on_out_of_memory_ends_the_run_in_order(tmp_path):
    assert output(probe(["-Xmx16m"], "exhaust")) == "caught"
    result = probe(["-Xmx16m", "-XX:+ExitOnOutOfMemoryError", f"-XX:GCEvents={tmp_path}/events"], "exhaust")
    assert (result.returncode, result.stdout) == (3, "Terminating due to java.lang.OutOfMemoryError: Java heap space\n")
    assert json.loads((tmp_path / "events").read_text().splitlines()[-1])["type"] == "end"


def test_a_layout_accounts_for_every_byte():
    text = output(probe(["-XX:PrintClassLayout=Probe$Other"], "collect"))
    rows = [(int(offset), int(size), content) for offset, size, content in re.findall(r"(\d+) +(\d+)  (.*)", text)]
    assert text.startswith("Probe$Other: 24 bytes")
    assert [offset for offset, _, _ in rows] + [24] == [0, *itertools.accumulate(size for _, size, _ in rows)]
    assert {(size, content) for _, size, content in rows if "Probe" in content} == {
        (8, "long Probe$Other.wide"), (4, "java.lang.Object Probe$Other.reference"), (1, "boolean Probe$Other.flag")}


def test_run_time_areas_add_up_to_the_heap():
    text = output(probe(["-Xmx32m", "-XX:GC=markcompact", "-XX:+PrintRuntimeAreas"], "collect"))
    heap, method_area, stacks = re.split(r"^(?:Method area|Java stacks), of \d+ \w+$", text, flags=re.M)
    assert sum(map(int, re.findall(r"(\d+)K$", heap, re.M))) == 32 * 1024
    assert re.search(r"[1-9]\d*K +no limit", method_area) and "frames" in stacks


def test_a_monitor_is_reclaimed_once_it_is_unused():
    text = output(probe(["-Xlog:monitorinflation"], "wait"))
    assert re.findall(r"(\w+) the lock of Probe\$Other", text) == ["inflating", "deflating"]


def test_a_thread_that_cannot_start_throws_and_stays_new():
    assert output(probe([], "huge-stack")).startswith("NEW unable to create native thread")


def test_exceptions_are_logged_where_they_are_thrown():
    text = output(probe(["-Xmx16m", "-Xlog:exceptions"], "exhaust"))
    assert re.search(r'<java.lang.OutOfMemoryError: Java heap space> thrown in Probe.main at line \d+.*"main"', text)


def test_a_safepoint_line_adds_up_to_its_pause():
    text = output(probe(["-Xlog:gc,safepoint"], "collect"))
    reaching, stopped, total = map(int, re.search(r"Reaching \D+(\d+) ns\D+(\d+) ns\D+(\d+) ns", text).groups())
    assert reaching + stopped == total and f" {(total + 500) // 1000 / 1000:.3f}ms" in text


def test_a_log_that_fills_the_disk_ends_with_a_whole_line(tmp_path):
    result = run("prlimit", "--fsize=5000", MIDDEN, f"-Xlog:class+load:{tmp_path}/log", "-cp", CLASSES, "Probe", "echo")
    assert output(result) == "echo" and result.stderr.count("ends here: File too large") == 1
    assert (tmp_path / "log").read_text().endswith(" source: jrt:/java.base\n")
