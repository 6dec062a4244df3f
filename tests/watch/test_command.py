import pytest
from conftest import INSTALLATION

from midden_lab.cli import main


def classes_of(watched):
    return {about["class"] for about in watched.data["runs"][0]["objects"].values()}


def test_roots_have_their_names_and_the_collections_between_objects_are_drawn(watch):
    watched = watch("roots", "--gc", "semispace")
    for pattern in (r"^A is reached from local `a` in roots, line 55,", r"sets static field `shared` in Subject to S",
                    r"^S is reached from static field `shared` in Subject", r"^M is reached from `value` of Node #",
                    r"Other #1.* gone"):
        assert watched.says_in_order(pattern)
    assert {"java.util.HashMap", "java.util.HashMap$Node[]", "java.util.HashMap$Node"} <= classes_of(watched)
    assert "java.lang.String" not in classes_of(watched)


def test_a_module_from_the_kit_gets_single_steps_with_no_code_of_its_own(watch):
    watched = watch("roots", "--gc", str(INSTALLATION.prefix / "tests/kit/libexample_tiny.so"))
    assert watched.says_in_order("^A is reached from local `a`", "^A has been scanned", "Other #1")


def test_a_module_whose_slots_need_its_read_barrier_can_be_watched(watch):
    module = INSTALLATION.prefix / "tests/modules/libread_barrier.so"
    assert watch("churn", "--gc", str(module), "--heap", "8m").says_in_order("pause ends", "sets `left`", "pause ends")


def test_classes_chooses_what_is_drawn(watch):
    assert classes_of(watch("roots", "--classes", "*$Other")) == {"Subject$Other"}


def test_a_large_run_says_what_it_left_out_and_how_to_see_it(watch):
    watched = watch("many", "--objects", "10", "--collections", "3")
    run = watched.data["runs"][0]
    assert len(run["objects"]) <= 40 and "limit" in watched.sentences()[-1]
    assert "of Subject$Node" in run["notes"][0] and "--classes" in run["notes"][0]
    assert "3 of the run's 50 pauses" in run["notes"][1] and "--from 3" in run["notes"][1]
    later = watch("many", "--from", "3", "--steps", "50")
    assert later.says_in_order(r"after GC\(2\)", "limit") and "--steps" in later.data["runs"][0]["notes"][-1]
    assert len(later.sentences()) <= 52


def test_a_program_that_fails_still_gets_its_page(watch):
    watched = watch("fail", code=1)
    assert watched.says_in_order("allocates Other #1") and "exit code 1" in watched.data["runs"][0]["notes"][-1]


@pytest.mark.parametrize("arguments, message", [
    (["watch"], "Java arguments after --"),
    (["watch", "--gc", "appel,cms,g1", "--", "Main"], "one collector or two"),
    (["watch", "--gc", "hotspot:g1", "--", "Main"], "only midden's collectors"),
    (["watch", "--", "-cp", ".", "Absent"], "exit code 1 before there was anything to draw"),
    (["lesson", "cylce"], "did you mean 'cycle'"),
])
def test_a_mistake_gets_one_clear_message_and_no_page(arguments, message, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert main(INSTALLATION, arguments) == 1
    assert message in capfd.readouterr().err and not list(tmp_path.rglob("*.html"))
