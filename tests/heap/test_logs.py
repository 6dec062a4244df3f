"""-Xlog:gc*, as students and GCViewer read it."""

import re

import pytest
from programs import COLLECTING, COLLECTORS, run

TEXTBOOK = ["-Xms20m", "-Xmx20m", "-Xmn10m", "-XX:SurvivorRatio=8"]
# GCViewer warns of an info line with these tags unless it knows the first words.
KNOWN_TO_GCVIEWER = {
    "gc": r"Using |GC\(\d+\) (Pause (Young|Full|(Initial|Init|Final) Mark|Remark|Cleanup|Degenerated GC) [(\d]"
          r"|Concurrent (Mark|Preclean|Sweep|Reset|thread roots|weak references|class unloading|evacuation"
          r"|update references|cleanup) [\d.]+ms|To-space exhausted)|(GC\(\d+\) )?Allocation Stall \(\w+\) [\d.]+ms",
    "gc,start": r"GC\(\d+\) Pause ",
    "gc,heap": r"GC\(\d+\) (DefNew|Tenured): \d+K\(\d+K\)->\d+K\(\d+K\)",
    "gc,phases": r"(?!)",
}


def lines(log, level, tags):
    return re.findall(rf"^\[[\d.]+s\]\[{level} *\]\[{tags} *\] (.*)$", log, re.M)


def summary(log):
    return "\n".join(lines(log, "info", "gc,heap,exit"))


@pytest.mark.parametrize("collector", ["appel", "cms -XX:CMSInitiatingOccupancyFraction=95", "parallel"])
def test_summary_shows_the_textbook_promotion(collector):
    """A cycle of cms would race with the program's exit to collect Eden again."""
    log = run("eden 0", *f"-XX:GC={collector}".split(), *TEXTBOOK, "-XX:+PrintGCDetails").stdout
    assert re.fullmatch(r"""Heap
 def new generation   total 9216K, used 3\d\d\dK
  eden space 8192K,  3[789]% used
  from space 1024K, +\d+% used
  to   space 1024K,   0% used
 tenured generation   total 10240K, used 6\d\d\dK
   the space 10240K,  6\d% used
 Metaspace       used [1-9]\d+K, committed \d+K""", summary(log))
    young, old = lines(log, "info", "gc,heap")[:2]
    assert re.fullmatch(r"GC\(0\) DefNew: 6\d{3}K\(9216K\)->\d+K\(9216K\) Eden: 6\d{3}K\(8192K\)->0K\(8192K\) "
                        r"From: 0K\(1024K\)->\d+K\(1024K\)", young)
    assert re.fullmatch(r"GC\(0\) Tenured: 0K\(10240K\)->6\d{3}K\(10240K\)", old)


@pytest.mark.parametrize("collector", COLLECTORS)
def test_summary_accounts_for_the_heap_once(collector):
    text = summary(run("eden 0", f"-XX:GC={collector}", "-Xms40m", "-Xmx40m", "-Xlog:gc*").stdout)
    totals, used = zip(*((int(total), int(used)) for total, used in re.findall(r"total (\d+)K, used (\d+)K", text)))
    reserve = sum(map(int, re.findall(r"(?:to   space|copy reserve) (\d+)K", text)))
    assert 9 << 10 < sum(used) < 13 << 10 and sum(used) <= sum(totals) <= (40 << 10) - reserve
    assert text.count("Metaspace") == 1


def test_summary_comes_after_system_exit_and_only_when_asked_for():
    assert "eden space" in summary(run("exit 1", "-XX:GC=appel", "-Xlog:gc*", code=3).stdout)
    assert summary(run("churn 1", "-Xlog:gc").stdout) == ""


@pytest.mark.parametrize("collector", COLLECTING)
def test_details_use_only_words_that_gcviewer_knows(collector):
    log = run("replace 200000", f"-XX:GC={collector}", "-Xlog:gc*").stdout
    for tags, pattern in KNOWN_TO_GCVIEWER.items():
        assert [line for line in lines(log, "info", tags) if not re.match(pattern, line)] == []
    titles = re.findall(r"^(.* Pause .*) \d+M->", "\n".join(lines(log, "info", "gc")), re.M)
    assert titles == lines(log, "info", "gc,start") != []


def test_phases_and_other_spaces_are_shown_when_named():
    log = run("explicit 1", "-XX:GC=markcompact", "-Xlog:gc+phases,gc+heap").stdout
    assert lines(log, "debug", "gc,phases") != []
    assert re.fullmatch(r"GC\(0\) Heap: \d+K\(16384K\)->\d+K\(16384K\)", lines(log, "debug", "gc,heap")[0])
