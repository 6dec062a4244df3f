"""One build on the JDK in MIDDEN_JDK. Where a program's answer depends on the release, that JDK's HotSpot gives it."""
import os
import re
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["MIDDEN_BUILD"])
JDK = Path(os.environ["MIDDEN_JDK"])
HERE = BUILD / "tests/library"
RELEASE = int(re.search(r'JAVA_VERSION="(\d+)', (JDK / "release").read_text())[1])
CLASSES = HERE / str(RELEASE)
MIDDEN, JAVA = BUILD / "bin/midden", JDK / "bin/java"
NEWEST_MAJOR = RELEASE + 44


def since(release):
    return pytest.mark.skipif(RELEASE < release, reason=f"needs JDK {release}")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(vm, *arguments, variables={"MIDDEN_JDK": JDK}):
    return subprocess.run([vm, "-Xmx64m", "-cp", f"{CLASSES}:.", *arguments], capture_output=True, text=True,
                          timeout=300, env=variables)


def output(vm, *arguments, **options):
    result = run(vm, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def write_class(major, minor=0):
    """Identity.class, as another release would have compiled it, under another name."""
    code = (CLASSES / "Identity.class").read_bytes().replace(b"Identity", b"Stranger")
    Path("Stranger.class").write_bytes(code[:4] + minor.to_bytes(2, "big") + major.to_bytes(2, "big") + code[8:])


def test_every_row_names_something_that_the_class_library_has():
    rows = subprocess.check_output([HERE / "library_rows", str(RELEASE)], text=True).splitlines()
    assert len(rows) > 400
    modules = ["--add-modules=jdk.incubator.foreign"] if RELEASE == 17 else []
    assert output(MIDDEN, *modules, "CheckRows", *rows, "field java/lang/Object - size").splitlines() == [
        "java/lang/Object lacks size", f"checked {len(rows) + 1}"]


@pytest.mark.parametrize("arguments", [
    "Identity",
    pytest.param("--enable-preview InstanceMain", marks=since(21)),
    pytest.param("--enable-preview NewThreads", marks=since(21)),
    pytest.param("--enable-preview -XX:+UseSerialGC -Xss300k NewThreads", marks=since(21)),
    pytest.param(f"-Djava.library.path={HERE} LaterJni", marks=since(21)),
    pytest.param("ThreadDump", marks=since(25)),
])
def test_a_program_prints_what_it_does_on_hotspot(arguments):
    assert output(MIDDEN, *arguments.split()) == output(JAVA, *arguments.split()) != ""


@pytest.mark.parametrize("variable", ["MIDDEN_JDK", "JAVA_HOME"])
def test_a_variable_chooses_the_jdk(variable):
    assert output(MIDDEN, "Identity", variables={variable: JDK}).split()[0] == str(RELEASE)


def test_an_unsupported_jdk_is_passed_over_in_java_home_and_refused_in_midden_jdk(tmp_path):
    (tmp_path / "release").write_text('JAVA_VERSION="22.0.1"\n')
    assert run(MIDDEN, "-version", variables={"JAVA_HOME": tmp_path}).returncode == 0
    assert run(MIDDEN, "-version", variables={"JAVA_HOME": tmp_path, "MIDDEN_JDK": JDK}).returncode == 0
    result = run(MIDDEN, "-version", variables={"JAVA_HOME": JDK, "MIDDEN_JDK": tmp_path})
    [line] = result.stderr.splitlines()
    assert result.returncode == 1 and "JDK 22.0.1" in line and "17, 21 or 25" in line


@pytest.mark.parametrize("major, minor, options", [(NEWEST_MAJOR + 1, 0, []), (NEWEST_MAJOR, 65535, []),
                                                   (NEWEST_MAJOR - 1, 65535, ["--enable-preview"])])
def test_a_class_file_of_another_version_is_refused_in_hotspots_words(major, minor, options):
    write_class(major, minor)
    ours = run(MIDDEN, *options, "Probing", "Stranger")
    assert ours.stdout == output(JAVA, *options, "Probing", "Stranger") != ""
    assert ours.stderr == ""


def test_preview_features_run_when_they_are_enabled():
    write_class(NEWEST_MAJOR, 65535)
    assert output(MIDDEN, "--enable-preview", "Stranger").split()[0] == str(RELEASE)


def test_a_program_that_needs_a_newer_jdk_is_told_how_to_choose_one():
    write_class(NEWEST_MAJOR + 1)
    result = run(MIDDEN, "Stranger")
    advice = {17: "set MIDDEN_JDK to the folder of an OpenJDK 21", 21: "set MIDDEN_JDK to the folder of an OpenJDK 25",
              25: "midden runs on JDK 17, 21 or 25"}
    assert result.returncode == 1 and result.stderr.count(advice[RELEASE]) == 1
    assert f"Stranger was compiled for Java {RELEASE + 1}" in result.stderr


@since(21)
@pytest.mark.parametrize("setting, has_run", [("enabled", "true"), ("disabled", "false")])
def test_finalization_can_be_turned_off(setting, has_run):
    assert output(MIDDEN, f"--finalization={setting}", "Finalization").strip() == has_run


@pytest.mark.parametrize("option", ["--finalization=disabled", "--finalization=never", "--illegal-native-access=deny",
                                    "--sun-misc-unsafe-memory-access=allow", "--sun-misc-unsafe-memory-access=no"])
def test_an_option_is_taken_if_the_release_takes_it(option):
    assert run(MIDDEN, option, "Identity").returncode == run(JAVA, option, "Identity").returncode


@since(25)
def test_native_access_can_be_denied():
    result = run(MIDDEN, "--illegal-native-access=deny", f"-Djava.library.path={HERE}", "LaterJni")
    assert result.returncode == 1 and "IllegalCallerException" in result.stderr


def test_every_flag_of_the_release_is_known():
    listing = output(JAVA, "-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal",
                     "-version")
    switches = [f"-XX:-{name}" for name in re.findall(r"^ *bool (\w+) += false", listing, re.M)]
    assert len(switches) > 100
    assert run(MIDDEN, *switches, "-version").returncode == 0


@since(21)
def test_what_is_not_offered_can_be_done_without():
    assert output(MIDDEN, "--enable-preview", "Absent").splitlines() == ["flight recorder false false"]
