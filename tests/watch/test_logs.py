import re
import subprocess

from conftest import INSTALLATION


def log(*arguments):
    return subprocess.run([INSTALLATION.midden, *arguments], check=True, capture_output=True, text=True,
                          env=INSTALLATION.environment, timeout=120).stdout


def test_the_lock_log_gives_the_thread_the_owner_and_the_reason():
    text = log("-Xlog:monitorinflation*=debug", "-XX:LogClasses=Locks$*", "-cp", INSTALLATION.lessons_jar, "Locks")
    assert all("the lock of Locks$Account@" in line for line in text.splitlines())
    assert re.search(r'inflating .* in thread "teller", owner "main", because another thread holds it', text)
    assert re.search(r'"teller" enters .*: owner "teller", count 1, entry list \[\], wait set \[main\]', text)
    assert re.search(r'deflating .* in thread "main", owner none, because', text)


def test_the_lock_log_finds_the_owner_of_a_lock_that_is_being_moved(subject):
    text = log("-XX:GC=shenandoah", "-Xmx32m", "-XX:InitiatingHeapOccupancyPercent=0",
               "-XX:ShenandoahGarbageThreshold=0", "-Xlog:monitorinflation+owner", "-XX:LogClasses=Subject$Other",
               *subject, "contended")
    assert set(re.findall(r"blocks in .*: owner (.*), count (\d+),", text)) == {('"holder"', "1")}


def test_a_full_lock_stack_is_a_reason_to_inflate(subject):
    text = log("-Xint", "-Xlog:monitorinflation", "-XX:LogClasses=Subject$Other", *subject, "nested")
    assert re.findall(r"(\w+) the lock .* because (.*)", text) == [
        ("inflating", "it must leave the lock stack"), ("deflating", "no thread holds it or waits for it")]


def test_the_class_log_gives_the_thread_and_the_reason_for_the_chosen_classes():
    lines = log("-Xlog:class+init", "-XX:LogClasses=Sq*", "-cp", INSTALLATION.lessons_jar, "Classes").splitlines()
    assert len(lines) == 9 and all("'Square'" in line for line in lines)
    assert lines[-1].endswith(
        """Initializing 'Square' in thread "main", because of new at Classes.main(Classes.java:6)""")
