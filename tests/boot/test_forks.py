"""A JVM that a program starts runs on midden too, unless midden cannot run it."""
import shutil

import pytest

from launching import CLASSES, JDK, LIBRARY, midden, output, run

VM_NAME = ["-cp", CLASSES, "Probe", "property", "java.vm.name"]


def fork(*command, options=(), environment="inherited", **variables):
    return midden(*options, "-cp", CLASSES, "Forker", environment, *command, **variables)


@pytest.fixture(scope="module")
def old_java(tmp_path_factory):
    """This JDK, but that it claims to be a release that midden does not support."""
    home = tmp_path_factory.mktemp("old_jdk")
    for folder in "bin", "lib":
        (home / folder).mkdir()
    for file in (JDK / "lib").iterdir():
        if file.name != "libjli.so":
            (home / "lib" / file.name).symlink_to(file)
    shutil.copy(JDK / "lib/libjli.so", home / "lib")
    (home / "release").write_text('JAVA_VERSION="11.0.2"\n')
    return shutil.copy(JDK / "bin/java", home / "bin")


def test_a_harness_forks_the_same_vm_with_the_same_collector():
    result = fork("JAVA", "FLAGS", "-cp", CLASSES, "Probe", "property", "java.vm.info", options=["-XX:GC=semispace"])
    assert "semispace" in output(result) and result.stderr == ""


@pytest.mark.parametrize("environment, command", [
    ("cleared", ["JAVA"]),
    ("inherited", ["JAVA", "-cp", "x", "-server"]),
    ("inherited", ["sh", "-c", '"$@"', "sh", "JAVA"]),
    ("inherited", ["JAVA", "-cp", CLASSES, "Forker", "cleared", JDK / "bin/java"]),
])
def test_a_fork_runs_on_midden(environment, command):
    assert output(fork(*command, *VM_NAME, environment=environment)) == "midden"


def test_the_arguments_of_the_forked_program_arrive_untouched():
    assert output(fork("JAVA", "-server", "-cp", CLASSES, "Probe", "echo", "-server", "")) == "echo|-server|"


def test_another_program_keeps_its_empty_environment():
    assert output(fork("/usr/bin/env", environment="cleared")) == ""


def test_the_user_can_ask_for_hotspot_in_the_children():
    assert "OpenJDK" in output(fork("JAVA", *VM_NAME, JDK_ALTERNATE_VM="server"))


def test_an_unsupported_release_runs_on_its_own_vm(old_java):
    result = fork(old_java, *VM_NAME)
    assert "OpenJDK" in output(result) and result.stderr == ""
    assert "OpenJDK" in output(fork(old_java, *VM_NAME, JAVA_TOOL_OPTIONS="-XX:GC=semispace"))


def test_a_user_who_set_the_variable_is_told_of_an_unsupported_release(old_java):
    result = run(old_java, *VM_NAME, JDK_ALTERNATE_VM=str(LIBRARY))
    assert "OpenJDK" in output(result) and "does not support the JDK" in result.stderr


def test_a_fork_that_needs_an_agent_runs_on_hotspot_and_says_so():
    result = fork("JAVA", "-agentlib:jdwp=help")
    assert "JDWP" in output(result) and "runs on the JDK's own VM" in result.stderr
