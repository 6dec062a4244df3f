"""The steps, replayed, give the heap that the VM saw. The VM finds that by weak roots and a trace of its own."""

import json
from functools import cache

import pytest
from conftest import INSTALLATION

from midden_lab.watch.recording import VIEW_KINDS, Recording, read_recording
from midden_lab.watch.replay import Replay

COLLECTORS = [name for name in INSTALLATION.modules() if name != "epsilon"]
TRACERS = ["marksweep", "malloc", "semispace", "markcompact", "immix", "genimmix", "appel", "parallel", "cms", "g1"]
SINGLE_STEPS = ("grey", "black", "copied", "forwarded", "slid", "counted", "rescanned", "freed")


@pytest.fixture(scope="module")
def recorded(watch):
    @cache
    def run(collector):
        return read_recording(watch("churn", "--gc", f"{collector} -XX:+VerifyGC", "--heap", "8m",
                                    "--collections", "99", "--steps", "50000").events)
    return run


def pauses(recording):
    for index, record in enumerate(recording.records):
        if record["kind"] == "before":
            start = index
        elif record["kind"] == "after":
            yield recording.records[start], recording.records[start + 1:index], record


def edges(values):
    return {offset: value for offset, value in values.items() if isinstance(value, int)}


@pytest.mark.parametrize("collector", COLLECTORS)
def test_the_moves_of_each_pause_lead_to_the_addresses_after_it(recorded, collector):
    move_count = 0
    for before, steps, after in pauses(recorded(collector)):
        addresses = {state["id"]: state["address"] for state in before["objects"]}
        for step in steps:
            if step["kind"] in ("copied", "slid"):
                addresses[step["id"]] = step["to"]
                move_count += 1
        for dead in after["dead"]:
            del addresses[dead["id"]]
        assert addresses == {state["id"]: state["address"] for state in after["objects"] if state["id"] in addresses}
    assert move_count > 20 or collector in ("marksweep", "malloc", "immix", "refcount")


@pytest.mark.parametrize("collector", TRACERS)
def test_a_full_trace_blackens_exactly_the_reachable_objects_and_each_after_its_holder(recorded, collector):
    full = [pause for pause in pauses(recorded(collector)) if pause[2]["complete"]]
    assert len(full) >= 2
    for before, steps, after in full:
        colours = {}
        for step in steps:
            if step["kind"] in ("grey", "copied"):
                is_by_card = collector == "genimmix" and step["kind"] == "copied"  # It empties Eden after marking.
                assert "holder" not in step or colours[step["holder"]] == "grey" or is_by_card
                colours[step["id"]] = "grey"
            elif step["kind"] == "black":
                assert colours[step["id"]] == "grey"
                colours[step["id"]] = "black"
        assert colours == {entry["id"]: "black" for entry in before["reached"]}
        assert set(colours) == {state["id"] for state in after["objects"]}


def test_counts_add_up_to_the_headers_and_what_reaches_zero_is_freed(recorded):
    counts, freed_count = {}, 0
    for _, steps, after in pauses(recorded("refcount")):
        freed = {each for step in steps if step["kind"] == "freed" for each in step["ids"]}
        for step in steps:
            if step["kind"] == "counted":
                assert step["counts"][0] == counts.get(step["id"], 0)
                counts[step["id"]] = step["counts"][1]
        assert freed == {dead["id"] for dead in after["dead"]} and not any(counts.get(each) for each in freed)
        assert all(counts[state["id"]] == state["status"] >> 6 & 15 for state in after["objects"])
        freed_count += len(freed)
    assert freed_count > 10


def test_lxr_counts_each_reference_and_frees_beside_the_program(watch):
    watched = watch("settle", "--gc", "lxr -XX:+VerifyGC", "--heap", "12m", "--collections", "99")
    assert watched.says_in_order(
        "A: count 0 to 1, as local `a`", r"B: count 0 to 1, as A\.left points", r"C: count 0 to 1, as B\.left points",
        r"sets A\.left to null", "B: count 1 to 0", "B is freed", "C: count 1 to 0", "C is freed",
        "A: count 1, made afresh")


def test_lxr_goes_on_freeing_after_the_recording_has_stopped(watch):
    for steps in (12, 16, 20):
        watched = watch("settle", "--gc", "lxr -XX:+VerifyGC", "--heap", "12m", "--steps", str(steps))
        assert "reached its limit" in watched.sentences()[-1] or "pause ends" in watched.sentences()[-1]


def test_shenandoah_copies_and_then_updates_each_reference(watch):
    watched = watch("settle", "--gc", "shenandoah -XX:+VerifyGC", "--heap", "12m", "--collections", "99")
    assert watched.says_in_order(
        "A is reached from local `a`.*grey", "A has been scanned",
        "B lies in memory that is being evacuated", r"A\.left still points to the original of B")


@pytest.mark.parametrize("collector", [*COLLECTORS, "appel -Xcomp"])
def test_the_programs_stores_lead_to_the_edges_at_each_view(recorded, collector):
    nodes, checked_count = {}, 0
    for record in recorded(collector).records:
        for state in record.get("objects", ()):
            if state.get("class", "").startswith("Subject$Node"):
                nodes[state["id"]] = {}
            elif record["kind"] in VIEW_KINDS and state["id"] in nodes:
                assert edges(nodes[state["id"]]) == edges(state["values"])
                checked_count += len(edges(state["values"]))
        if record["kind"] == "stored" and record.get("id") in nodes:
            nodes[record["id"]][str(record["offset"])] = record["value"]
    assert checked_count > 100


@pytest.mark.parametrize("collector", COLLECTORS)
def test_every_object_lies_in_a_space_though_the_collector_names_only_some(recorded, tmp_path, collector):
    views = [view | {"spaces": view["spaces"][:1]} for view in recorded(collector).views]
    (tmp_path / "events").write_text("".join(json.dumps(view, separators=(",", ":")) + "\n" for view in views))
    for view in read_recording(tmp_path / "events").views:
        for state in view["objects"]:
            assert any(space["start"] <= state["address"] < space["end"] for space in view["spaces"])


@pytest.mark.parametrize("has_steps", [True, False])
@pytest.mark.parametrize("collector", COLLECTORS)
def test_the_page_shows_what_the_vm_saw_with_single_steps_or_without(recorded, collector, has_steps):
    recording = recorded(collector)
    records = [each for each in recording.records if has_steps or each["kind"] not in SINGLE_STEPS]
    replay = Replay(Recording(records, None))
    picture, views = {}, iter(view for view in replay.views if view["kind"] != "before")
    for step in replay.steps:
        for object_id, changes in step["changes"].items():
            picture[object_id] = changes and (picture.get(object_id) or {}) | changes
        if step.get("ends_scene"):
            assert {each: (state["address"], state["values"]) for each, state in picture.items()
                    if state and state.get("fate") != "unswept"} == {
                state["id"]: (state["address"], state["values"]) for state in next(views)["objects"]}
    assert next(views, None) is None
    if collector in ("semispace", "appel", "g1"):
        assert any("has moved" in step["say"] for step in replay.steps) != has_steps
