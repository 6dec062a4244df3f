"""What the lab advises, and why, from stored runs with known contents."""

import pytest
from stored import MIB, MS, RUN, add_run, add_runs, census, end, new_store, pause, write_events

from midden_lab.analysis.ranking import next_round
from midden_lab.analysis.results import Results
from midden_lab.analysis.validity import warm_up
from midden_lab.output.summary import Summary
from midden_lab.output.tables import detail_tables
from midden_lab.running.store import CENSUS

MOODS = (1, 1.6, 1.2, 0.9, 1.4)


def times(cost_ms, wobble=0.002):
    return [cost_ms * mood * (1 + wobble * (-1) ** number) for number, mood in enumerate(MOODS)]


def summary(store):
    return Summary(Results(store))


def said(found):
    return {finding.topic: finding.text for finding in found}


def test_each_goal_gets_its_command_and_margin(tmp_path):
    store = new_store(tmp_path, ["fast", "smooth", "small"], heaps=("4m", "8m", "16m"), runs=5)
    for row, (costs, pause_ms) in enumerate([((None, 102, 100), 20), ((None, 130, 120), 1), ((200, 150, 140), 30)]):
        for heap_mib, cost in zip((4, 8, 16), costs):
            add_runs(store, row, times(cost) if cost else [1], heap=heap_mib * MIB, pause_ms=pause_ms + heap_mib / 8,
                     status="ok" if cost else "out of memory")
    throughput, pauses, memory = summary(store).recommendations
    assert [each.command for each in (throughput, pauses, memory)] == [
        "midden -XX:GC=fast -Xms16m -Xmx16m Main app", "midden -XX:GC=smooth -Xms8m -Xmx8m Main app",
        "midden -XX:GC=small -Xms4m -Xmx4m Main app"]
    assert "smooth at 16 MiB, takes 20% more" in throughput.text and "Past 8 MiB, more memory buys" in throughput.text
    assert "the only one that completes" in memory.text and "2.00 times that" in memory.text
    assert summary(store).text().startswith("For throughput: fast at 16 MiB")


def test_advice_says_when_the_winner_never_collected(tmp_path):
    store = new_store(tmp_path, ["a", "epsilon"])
    add_run(store, 0, 100)
    write_events(store.events_path(add_run(store, 1, 50)), [RUN, end([], 50 * MS)])
    assert summary(store).recommendations[0].text.endswith("no collection here, so a longer run may rank otherwise.")


def test_a_heap_that_was_never_filled_is_not_the_one_ranked_unless_asked_for(tmp_path):
    store = new_store(tmp_path, ["a", "b"], heaps=("4m", "64m"))
    add_run(store, 0, 100), add_run(store, 1, 1, status="out of memory")
    for row in (0, 1):
        write_events(store.events_path(add_run(store, row, 50, heap=64 * MIB)), [RUN, end([], 50 * MS)])
    assert (Results(store).focus, summary(store).cautions) == ("4m", [])
    assert "never filled the heap under a and b" in said(Summary(Results(store, "64m")).cautions)["No collection"]


def test_no_pause_in_one_program_does_not_hide_those_in_another(tmp_path):
    store = new_store(tmp_path, ["a", "b"], programs=("idle", "busy"), rank_by="pauses")
    for row, pauses_ms in enumerate([(0, 40), (1, 9)]):
        for program, pause_ms in enumerate(pauses_ms):
            add_run(store, row, 100, pause_ms, program=program)
    assert said(summary(store).findings)["Time in pauses and stalls"] == "from 5.00 ms under b to 20.0 ms under a."
    assert summary(store).ranking.title.endswith("(arithmetic mean of 2 programs)")


def test_one_configuration_is_compared_with_nothing(tmp_path):
    store = new_store(tmp_path, ["a"], census=True)
    add_run(store, 0, 100)
    add_run(store, 0, 100, kind=CENSUS, records=[census(MIB)])
    assert (summary(store).recommendations, summary(store).findings, summary(store).explanations) == ([], [], [])


def test_running_out_of_memory_is_explained_by_what_filled_the_heap(tmp_path):
    store = new_store(tmp_path, ["a"], census=True)
    add_run(store, 0, 100, status="out of memory", records=[
        {"type": "exhausted", "needed_bytes": 16 << 10, "live_bytes": 2 * MIB, "dead_bytes": MIB, "free_bytes": MIB,
         "largest_free_bytes": 13 << 10}])
    add_run(store, 0, 100, status="out of memory", kind=CENSUS, records=[census(MIB)])
    assert said(summary(store).explanations)["a"] == (
        "out of memory at 4 MiB: 2 MiB of 4 MiB were live, 1 MiB were dead but not reclaimed (above all Ring) and "
        "1 MiB were free, but the largest hole was 13 KiB, and it needed 16 KiB.")


def test_a_large_difference_is_traced_to_where_the_time_went(tmp_path):
    store = new_store(tmp_path, ["best", "pausing", "sweeping", "stalling", "close"], runs=2)
    add_runs(store, 0, [100, 100], mutator_gc_ns=0)
    add_runs(store, 1, [200, 200], records=[pause(50 * MS, 100 * MS)], mutator_gc_ns=0)
    add_runs(store, 2, [200, 200], mutator_gc_ns=80 * MS)
    add_runs(store, 3, [200, 200], records=[{"type": "stall", "start_ns": 6 * MS, "duration_ns": 95 * MS}])
    add_runs(store, 4, [105, 105])
    reasons = said(summary(store).explanations)
    assert "All of the extra 100 ms is in pauses: 2 pauses of 55.0 ms against 1 pause of 10.0 ms" in reasons["pausing"]
    assert "80.0 ms of the extra 100 ms is collector's work that its mutators do" in reasons["sweeping"]
    assert "1 stall, of up to 95.0 ms" in reasons["stalling"] and "close" not in reasons


def test_the_collector_pays_for_its_work_on_mutators_and_not_for_the_compiler(tmp_path):
    store = new_store(tmp_path, ["a", "b"])
    add_run(store, 0, 200, mutator_gc_ns=30 * MS, compile_cpu_ns=90 * MS,
            records=[{"type": "stall", "start_ns": 6 * MS, "duration_ns": 25 * MS}])
    add_run(store, 1, 150, compile_cpu_ns=20 * MS)
    results = Results(store)
    a, b = results.cells.values()
    assert [a.estimate(name).mean / MS for name in (
        "collector_cpu_ns", "mutator_cpu_ns", "stopped_ns", "stopped_max_ns", "mutator_ns")] == [40, 70, 30, 25, 160]
    assert [results.estimate(cell, "overhead_cpu").mean for cell in (a, b)] == [1.1, 1.3]


def test_waiting_for_the_collector_takes_wall_time_and_no_cpu_time(tmp_path):
    store = new_store(tmp_path, ["a"])
    add_run(store, 0, 110, mutator_gc_ns=120 * MS, mutator_wait_ns=100 * MS)  # Two threads, each asleep half the time.
    [cell] = Results(store).cells.values()
    assert [cell.estimate(name).mean / MS for name in (
        "collector_cpu_ns", "mutator_cpu_ns", "mutator_gc_wall_ns", "mutator_ns")] == [30, 80, 60, 40]


def test_hardware_counts_that_took_turns_are_scaled_up(tmp_path):
    store = new_store(tmp_path, ["a"])
    add_run(store, 0, 100, hardware={"mutator": {"cycles": 3e6}, "collector": {"cycles": 1e6}, "counted_percent": 50})
    table = detail_tables(Results(store), store.study.programs[0])[1]
    assert (table.headings, table.rows[0].cells) == (["Mutator cycles", "Collector cycles"], ["6.00", "2.00"])


def test_a_busy_machine_is_pointed_out(tmp_path):
    for load, expected in ((0.02, []), (0.4, ["Busy machine"])):
        store = new_store(tmp_path / str(load), ["a"])
        add_run(store, 0, 100, load=load)
        assert list(said(summary(store).cautions)) == expected


@pytest.mark.parametrize("before_ms, compile_ms, is_settled", [(51, 0, True), (70, 0, False), (51, 10, False)])
def test_warm_up_has_settled_if_the_last_is_no_faster_and_compiles_little(tmp_path, before_ms, compile_ms, is_settled):
    store = new_store(tmp_path, ["a"], runs=2, iterations=2, allow_no_collection=True)
    marks = [end([], ms * MS, type="mark", name=name, cpu_ns=ms * MS, compile_cpu_ns=compile_ms * MS * (ms == 150))
             for name, ms in (("begin", 20), ("end", 20 + before_ms), ("begin", 100), ("end", 150))]
    add_runs(store, 0, [200, 200], records=marks)
    assert ("Warm-up" not in said(summary(store).cautions)) == is_settled


def test_a_program_that_compiles_as_much_in_every_iteration_has_settled(tmp_path):
    store = new_store(tmp_path, ["a"], runs=2, iterations=3, allow_no_collection=True)
    marks = [end([], ms * MS, type="mark", name=name, cpu_ns=ms * MS, compile_cpu_ns=ms * MS // 5)
             for begin in (20, 80, 140) for name, ms in (("begin", begin), ("end", begin + 50))]
    add_runs(store, 0, [200, 200], records=marks)
    is_settled, text = warm_up(Results(store), store.study.programs[0], "midden")
    assert is_settled and text.endswith("new code to compile: the compiler took 20% of the window's CPU.")


def test_later_runs_that_allocate_far_less_are_not_ranked(tmp_path):
    store = new_store(tmp_path, ["a"], runs=2)
    add_run(store, 0, 100), add_run(store, 0, 10, number=2, work={"allocated_bytes": MIB})
    assert list(said(summary(store).faults)) == ["The work changed"] and summary(store).ranking is None


@pytest.mark.parametrize("second, budget, goes_on", [
    (times(110), 60, False),  # clearly apart
    (times(100, -0.002), 60, False),  # clearly equal
    (times(103, 0.05), 60, True),
    (times(103, 0.05), 1, False)])
def test_rounds_go_on_while_the_order_is_open_and_the_budget_lasts(tmp_path, second, budget, goes_on):
    store = new_store(tmp_path, ["a", "b", "failed"], runs=None, budget=budget)
    store.add_rounds(store.rounds()[0][:2], 4)
    add_runs(store, 0, times(100)), add_runs(store, 1, second), add_run(store, 2, 1, status="crash")
    assert [collector.label for _, collector, _ in next_round(Results(store))] == ["a", "b"] * goes_on


def test_later_rounds_go_to_the_ranked_size_and_to_what_is_advised(tmp_path):
    store = new_store(tmp_path, ["fast", "second", "smooth", "other"], heaps=("4m", "8m"), runs=None)
    store.add_rounds(store.rounds()[0], 2)
    for row, cost in enumerate((100, 110, 120, 130)):
        add_runs(store, row, times(2 * cost)[:3])
        add_runs(store, row, times(cost)[:3], heap=8 * MIB, pause_ms=1 if row == 2 else 10)
    assert [collector.label for _, collector, heap in next_round(Results(store)) if heap == "8m"] == [
        "fast", "second", "smooth"]


@pytest.mark.parametrize("reserves, expected", [
    ((1, 1, 1), "a holds back the most: 25% of its heap. It ties with b and c."),
    ((1, 1, 0), "a holds back the most: 25% of its heap. It ties with b."),
    ((0, 1, 0), "b holds back the most: 25% of its heap.")])
def test_equal_shares_of_the_heap_are_called_a_tie(tmp_path, reserves, expected):
    store = new_store(tmp_path, ["a", "b", "c"], census=True)
    for row, reserve_mib in enumerate(reserves):
        add_run(store, row, 100)
        add_run(store, row, 100, kind=CENSUS,
                records=[census(MIB, reserve_bytes=reserve_mib * MIB, live_bytes=(2 - reserve_mib) * MIB)])
    assert said(summary(store).findings).get("Copy reserve") == expected
