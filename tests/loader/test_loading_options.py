"""The boot loader's search path, the class logs and the limits on metadata, as the command line sets them."""
import re
import shutil

import pytest
from launching import BUILD, midden, output

CLASSES = BUILD / "tests/loader"


def find(options, *names):
    return output(midden(*options, "-cp", CLASSES / "app", "Finder", *names))


@pytest.fixture(params=["folder", "archive"])
def packed(request, tmp_path):
    def pack(part):
        folder = CLASSES / part
        return folder if request.param == "folder" else shutil.make_archive(tmp_path / part, "zip", folder)
    return pack


def test_appended_classes_join_the_boot_loaders_unnamed_module(packed):
    path = packed("appended")
    lines = find([f"-Xbootclasspath/a:/missing:{path}", "-verbose:class"], "extra.Appended").splitlines()
    assert "null null package extra" in lines
    assert any(line.endswith(f"extra.Appended source: {path}") for line in lines)


def test_the_appended_path_cannot_add_to_a_module(packed):
    assert find([f"-Xbootclasspath/a:{packed('patch')}"], "java.util.Patched") == (
        "java.lang.ClassNotFoundException: java.util.Patched")


def test_a_patch_adds_to_a_module(packed):
    assert find([f"--patch-module=java.base={packed('patch')}"], "java.util.Patched") == (
        "null java.base package java.util")


def test_a_damaged_class_on_the_boot_path_is_a_format_error(tmp_path):
    (tmp_path / "Cut.class").write_bytes((CLASSES / "appended/extra/Appended.class").read_bytes()[:40])
    assert find([f"-Xbootclasspath/a:{tmp_path}"], "Cut").startswith("java.lang.ClassFormatError")


@pytest.mark.parametrize("options, is_refused", [
    ([], True),
    (["-XX:-BytecodeVerificationRemote"], False),
    (["-XX:+BytecodeVerificationLocal", "-XX:-BytecodeVerificationRemote"], True),
])
def test_verification_holds_the_class_path_to_legal_names(tmp_path, options, is_refused):
    (tmp_path / "Finder.class").write_bytes((CLASSES / "app/Finder.class").read_bytes().replace(b"getName", b"get.ame"))
    result = midden(*options, "-cp", tmp_path, "Finder")
    assert ('Illegal method name "get.ame"' in result.stderr) == is_refused
    assert result.returncode == is_refused


def test_verbose_class_names_each_source():
    lines = find(["-verbose:class"], "java.sql.Date").splitlines()
    assert re.fullmatch(r"\[[\d.]+s\]\[info\]\[class,load\] java.lang.Object source: jrt:/java.base", lines[0])
    assert any(line.endswith("java.sql.Date source: jrt:/java.sql") for line in lines)
    assert any(line.endswith(f"Finder source: file:{CLASSES}/app/") for line in lines)


@pytest.mark.parametrize("options, steps", [
    ([], ["Seeking", "Loaded", "Verifying", "Preparing", "Initializing", "Resolved"]),
    (["-XX:-BytecodeVerificationRemote"], ["Seeking", "Loaded", "Preparing", "Initializing", "Resolved"]),
])
def test_the_init_log_follows_a_class_through_its_steps(options, steps):
    logged = re.findall(r"\] (\w+) .*'Finder'", find([*options, "-Xlog:class+init"], "java.lang.Object"))
    assert list(dict.fromkeys(logged)) == steps


def test_the_boot_classes_pass_verification():
    log = find(["-XX:+BytecodeVerificationLocal", "-Xlog:class+init"], "java.util.Scanner")
    assert "Verifying 'java/lang/String'" in log and "null java.base package java.util" in log


@pytest.mark.parametrize("option, is_unloaded", [("-XX:+ClassUnloading", True), ("-Xnoclassgc", False)])
def test_unloading_is_logged_and_can_be_turned_off(option, is_unloaded):
    log = output(midden(option, "-Xlog:class+unload", "-cp", CLASSES / "app", "Dropper"))
    assert ("unloading class Finder " in log) == is_unloaded
    assert log.endswith("unloaded 0") != is_unloaded


@pytest.mark.parametrize("size", ["1k", "4k"])
def test_a_metaspace_too_small_to_start_in_is_named(size):
    result = midden(f"-XX:MaxMetaspaceSize={size}", "-cp", CLASSES / "app", "Finder")
    assert result.returncode == 1 and "MaxMetaspaceSize" in result.stderr
