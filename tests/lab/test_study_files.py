import pytest

from midden_lab.errors import LabError
from midden_lab.study import collectors, java_arguments
from midden_lab.study.model import parse_heaps
from midden_lab.study.study_file import StudyFile

STUDY = """\
# cms and colectors in a comment are no place
title = "Größe"
heaps = ["64m", "32m"]
runs = 2
collectors = [
    "appel",
    { gc = "appel", flags = ["-XX:SurvivorRatio=2"] },
    "hotspot:serial",
    "hotspot-int:serial",
]

[[programs]]
name = "app"
arguments = ["-cp", "app.jar", "Main", "-Xmx1g"]
"""


@pytest.fixture
def read(installation, tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_bytes(text.encode(encoding))
        return StudyFile(installation, tmp_path / "s.toml").study()
    return read


def test_a_study_is_read(read, tmp_path):
    study = read(STUDY)
    assert (study.title, study.heaps, study.runs) == ("Größe", ("32m", "64m"), 2)
    assert [each.label for each in study.collectors] == [
        "appel", "appel SurvivorRatio=2", "HotSpot serial (compiled)", "HotSpot serial (interpreted)"]
    assert study.programs[0].directory == str(tmp_path)


def test_windows_and_letter_case_change_nothing(read):
    typed = STUDY.replace('"appel"', '"APPEL"').replace("hotspot:s", "HotSpot:S").replace('"64m"', '"64 MB"')
    assert read(typed.replace("\n", "\r\n"), "utf-8-sig") == read(STUDY)


@pytest.mark.parametrize("old, new, message", [
    ("collectors =", "colectors =", ":5: unknown key 'colectors'; did you mean 'collectors'"),
    ('    "appel",', '    "apel",', ":6: unknown collector 'apel'; did you mean 'appel'"),
    ("flags =", "flag =", ":7: unknown key 'flag'; did you mean 'flags'"),
    ('"hotspot:serial"', '"hotspot:seral"', ":8: .*did you mean 'hotspot:serial'"),
    ('"32m"', '"32q"', ":3: '32q' is not a size"),
    ('"32m"', "32", ":3: a heap of '32' is 32 bytes"),
    ('"32m"', '"2x"', ":3: .*either all in bytes"),
    ("runs = 2", "runs = 0", ":4: `runs` must be a whole number from 1"),
    ("runs = 2", "runs = true", ":4: `runs` must be a whole number from 1"),
    ("runs = 2", "runs = two", " is not valid TOML: .*line 4"),
    ("runs = 2", 'focus = "48m"', ": the focus 48m is not one of the heap sizes"),
    ("runs = 2", "ignore_lines = '('", ":4: '\\(' is not a regular expression"),
    ("runs = 2", 'baseline = "apel"', ":4: unknown collector 'apel'"),
    ('name = "app"', 'input = "none.txt"', ":13: there is no input file"),
    ('name = "app"', "timeout = 5", ":13: `timeout` belongs to the whole study"),
    ('"-cp",', '"-Xmx1g", "-cp",', ":13: -Xmx1g is the lab's to set"),
    ('"hotspot:serial"', '"Appel"', ": collector 'appel' is listed twice"),
    ('"hotspot:serial"', '"./libnone.so"', ":8: there is no collector module"),
    ('arguments = ["-cp", "app.jar", "Main", "-Xmx1g"]', 'workload = "tres"', ":14: .*did you mean 'trees'"),
])
def test_a_fault_is_refused_with_its_place(read, old, new, message):
    with pytest.raises(LabError, match=f"s.toml{message}"):
        read(STUDY.replace(old, new))


def test_a_policy_is_found_beside_the_study_and_counts_as_code(installation, read, tmp_path):
    (tmp_path / "libfactor.so").touch()
    row = read(STUDY.replace("SurvivorRatio=2", "HeapSizing=./libfactor.so")).collectors[1]
    assert (row.label, row.flags) == ("appel HeapSizing=./libfactor.so", (f"-XX:HeapSizing={tmp_path}/libfactor.so",))
    assert tmp_path / "libfactor.so" in collectors.code_files(installation, row)


def test_a_sweep_makes_a_row_for_each_value_beside_the_baseline(read):
    study = read(f'sweep = "-XX:UseTLAB = true, False"\nbaseline = "Appel"\n{STUDY}')
    assert [(each.label, each.flags) for each in (*study.collectors[:2], study.baseline_collector)] == [
        ("appel UseTLAB=true", ("-XX:+UseTLAB",)), ("appel UseTLAB=False", ("-XX:-UseTLAB",)), ("appel", ())]


def test_an_interpreted_row_is_another_vm(read):
    study = read(STUDY.replace('"hotspot-int:serial"', '"appel -Xint"'))
    assert study.collectors[-1].label == "appel (interpreted)"
    assert study.vms == ["midden", "midden (interpreted)", "HotSpot (compiled)"]
    everything = read('flags = "-Xint"\n' + STUDY.replace('"hotspot-int:serial",', ""))
    assert everything.vms == ["midden (interpreted)", "HotSpot (interpreted)"] and "-Xint" in everything.reference.flags


def test_sizes_have_one_spelling():
    assert parse_heaps(["1G", "1024m", "1.5 GiB", "67108864", "65536K"]) == ("64m", "1g", "1536m")
    assert parse_heaps(["10X", "2.50x", "2×"]) == ("2x", "2.5x", "10x")


def test_a_programs_code_is_its_class_path(tmp_path):
    for name in ("lib/a.jar", "classes/p/B.class", "classes/notes.txt", "input.jar"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    files = java_arguments.code_files(["--class-path=lib/*:classes", "p.B", "input.jar"], tmp_path)
    assert files == [tmp_path / "classes/p/B.class", tmp_path / "lib/a.jar"]
