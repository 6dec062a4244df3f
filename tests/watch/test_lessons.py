"""Each lesson shows what its answer says."""

import re

from conftest import HERE, INSTALLATION

from midden_lab.watch.lessons import all_lessons


def addresses(watched, *names):
    """Where each object was last."""
    run, found = watched.data["runs"][0], {}
    for step in run["steps"]:
        found |= {run["objects"][each]["name"]: changes["address"] for each, changes in step["changes"].items()
                  if changes and "address" in changes}
    return [found[name] for name in names]


def panels(watched):
    return [dict(step["panel"]["rows"]) for step in watched.data["runs"][0]["steps"] if "panel" in step]


def test_every_lesson_has_a_test_and_its_question_in_the_manual():
    manual = " ".join((HERE.parents[1] / "docs/lessons.md").read_text().split())
    for name, about in all_lessons(INSTALLATION).items():
        assert f"test_{name}" in globals() and f"midden-lab lesson {name}" in manual and about["question"] in manual


def test_cycle(lesson):
    assert lesson("cycle").says_in_order("A: count 2 to 1", "C: count 1 to 0", "D: count 1 to 0", "C and D are freed",
                                         "A and B are unreachable but kept: leaked")
    assert lesson("cycle").says_in_order("A, B, C and D are still white", run=1)
    runs = lesson("cycle").data["runs"]
    for left, right in lesson("cycle").data["moments"]:  # Neither starts a pause before the other has ended the last.
        assert runs[0]["steps"][left]["scene"] == runs[1]["steps"][right]["scene"]


def test_holes(lesson):
    assert lesson("holes").says_in_order(*(f"#{number} is swept into a hole of 12 KB" for number in (2, 4, 6)))
    first_hole, last_block, large, small = addresses(lesson("holes"), *(f"byte[] #{each}" for each in (2, 7, 8, 9)))
    assert small == first_hole and large > last_block


def test_copying(lesson):
    assert lesson("copying").says_in_order(*(f"^{name} is .* copied to Semispace B" for name in "ABCD"),
                                           "D is reached again, from C.left", "X and Y are gone")
    assert addresses(lesson("copying"), *"ABCD") == sorted(addresses(lesson("copying"), *"ABCD"))


def test_sliding(lesson):
    assert lesson("sliding").says_in_order("A slides down by 16 bytes, over the garbage X", "B slides down by 32 bytes",
                                           "C slides down by 48 bytes")


def test_tenuring(lesson):
    assert lesson("tenuring").says_in_order(
        "^Elder .* copied to Survivor Space at age 1", "^Elder .* at age 2", "^Elder .* promoted to Old Gen",
        "sets Elder.next to Child. The write barrier dirties", "^Child is reached from Elder.next, which is on a dirty")
    sizes = [space["bytes"] >> 20 for space in lesson("tenuring").data["runs"][0]["scenes"][0]["spaces"]]
    assert sizes == [10, 8, 1, 1]


def test_cms(lesson):
    assert lesson("cms").says_in_order(
        "“Initial Mark”", "^A has been scanned", "sets A.right to C", "sets B.left to null", "^B has been scanned",
        "“Mark” ends", "“Remark”", "^C is still white, and this scan catches it", "^X is still white",
        "F is unreachable but kept: floating")  # The sweep follows, unless the program ends first.


def test_references(lesson):
    assert lesson("references").says_in_order(
        "^Soft is reached from `referent`", "^Phoenix #1 .* so that its finalizer can run",
        "WeakReference #1 is cleared", "PhantomReference #1 is cleared",
        "“Finalizer” sets static field `rescued` in References to Phoenix #1",
        "`rescued` in References to null", "Phoenix #1.* dead")
    assert lesson("references").says_in_order("Allocation Failure", "SoftReference #1 is cleared")
    assert sum("finalizer can run" in sentence for sentence in lesson("references").sentences()) == 1


def test_layout(lesson):
    objects = {about["name"]: about for about in lesson("layout").data["runs"][0]["objects"].values()}
    assert (objects["Mixed #1"]["bytes"], objects["Empty #1"]["bytes"]) == (32, 8)
    assert all(field["offset"] % field["bytes"] == 0 for field in objects["Mixed #1"]["fields"])


def test_locks(lesson):
    assert [" ".join(rows.values()) for rows in panels(lesson("locks"))] == [
        "light main 1 none none", "light main 2 none none", "inflated main 2 none none", "inflated main 2 teller none",
        "inflated none 0 teller main", "inflated teller 1 none main", "inflated teller 1 main none",
        "inflated none 0 main none", "inflated main 2 none none", "inflated main 1 none none",
        "inflated none 0 none none", "free none 0 none none"]


def test_classes(lesson):
    square = [step["panel"] for step in lesson("classes").data["runs"][0]["steps"]
              if step.get("panel", {}).get("title") == "The class Square"][-1]
    loaders, *stages = (text for _, text in square["rows"])
    assert loaders == "'app' → 'platform' → 'bootstrap'"
    assert [re.search(r":(\d+)\)", text)[1] for text in stages] == ["5", "6", "6", "5", "6"]
    assert lesson("classes").says_in_order("Initializing Shape", "Initializing Square")


def test_escape(lesson):
    counts = [sum("allocates Point" in sentence for sentence in lesson("escape").sentences(run)) for run in (0, 1)]
    assert counts == [4, 1]
