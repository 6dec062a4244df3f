"""Options mean what they mean to HotSpot."""
import re

import pytest

from launching import CLASSES, MIDDEN, midden, output, probe, run


def final_flags(*options, **variables):
    text = output(midden("-XX:+PrintFlagsFinal", *options, "-version", **variables))
    return dict(re.findall(r"(\w+) += (\S*) ", text))


@pytest.mark.parametrize("options, collector", [
    ([], "appel"),
    (["-XX:GC=SemiSpace"], "semispace"),
    (["-XX:+UseParallelGC"], "parallel"),
    (["-XX:+UseParallelGC", "-XX:+UseSerialGC", "-XX:-UseG1GC"], "appel"),
    (["-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC"], "epsilon"),
    (["-XX:GC=markcompact", "-XX:+UseSerialGC"], "markcompact"),
])
def test_choice_of_collector(options, collector):
    assert output(probe(options, "property", "java.vm.info")) == f"mixed mode, {collector}"


@pytest.mark.parametrize("option, mode", [("-Xint", "interpreted"), ("-Xmixed", "mixed"), ("-Xcomp", "compiled")])
def test_the_version_names_the_mode(option, mode):
    assert f"{mode} mode, appel" in output(midden(option, "--version"))


def test_sizes_reach_their_flags():
    flags = final_flags("-Xmx1g", "-Xms32m", "-Xmn8M", "-Xss512k", "-Xmx64m", "-XX:SurvivorRatio=4", "-Xminf0.1",
                        "-XX:+VerifyAfterGC")
    assert (flags["MinHeapFreeRatio"], flags["VerifyGC"]) == ("10", "true")
    assert [int(flags[name]) for name in "MaxHeapSize InitialHeapSize NewSize MaxNewSize".split()] == [
        64 << 20, 32 << 20, 8 << 20, 8 << 20]
    assert (flags["ThreadStackSize"], flags["SurvivorRatio"]) == ("512", "4")


@pytest.mark.parametrize("options, megabytes", [
    ("-XX:MaxRAM=4g", 1024), ("-XX:MaxRAM=400m", 128), ("-XX:MaxRAM=100m", 50), ("-XX:MaxRAM=1t", 32704),
    ("-XX:MaxRAM=200m -XX:MaxRAMPercentage=75.0", 150), ("-XX:MaxRAM=1g -Xms512m", 512),
])
def test_the_default_heap_is_a_share_of_the_memory(options, megabytes):
    assert int(final_flags(*options.split())["MaxHeapSize"]) == megabytes << 20


@pytest.mark.skipif(run("unshare", "-rm", "true").returncode != 0, reason="needs a mount namespace")
def test_the_default_heap_respects_a_container():
    script = """mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory &&
                echo 629145600 | tee memory.max > memory/memory.limit_in_bytes && exec "$@" -version"""
    contained = ["unshare", "-rm", "sh", "-c", script, "sh", MIDDEN, "-XX:+PrintFlagsFinal"]
    assert re.search(rf"MaxHeapSize += {150 << 20} ", output(run(*contained)))
    assert not re.search(rf"MaxHeapSize += {150 << 20} ", output(run(*contained, "-XX:-UseContainerSupport")))


def test_the_default_heap_fits_a_limit_on_address_space():
    assert output(run("prlimit", f"--as={2 << 30}", MIDDEN, "-cp", CLASSES, "Probe", "echo")) == "echo"


def test_the_command_line_comes_between_the_two_variables(tmp_path):
    (tmp_path / "options").write_text("\ufeff-XX:NewRatio=5\r\n'-XX:MaxTenuringThreshold=7'\r\n")
    flags = final_flags("-XX:SurvivorRatio=3", f"-XX:VMOptionsFile={tmp_path}/options",
                        JAVA_TOOL_OPTIONS="-XX:SurvivorRatio=2 -Xss300k", _JAVA_OPTIONS="-XX:NewRatio=6")
    assert [flags[name] for name in "ThreadStackSize SurvivorRatio NewRatio MaxTenuringThreshold".split()] == [
        "300", "3", "6", "7"]


@pytest.mark.parametrize("definition, value", [("-Dkey", ""), ("-Dkey=a=b", "a=b"), ("-Dkey=é世😀", "é世😀")])
def test_properties(definition, value):
    assert output(probe(["-Dkey=replaced", definition], "property", "key")) == value


def test_input_arguments_leave_out_the_launchers_own():
    result = probe(["-Xmx32m", "-Da=b"], "arguments", JAVA_TOOL_OPTIONS='-Dc="d e"')
    assert output(result) == "[-Dc=d e, -Xmx32m, -Da=b]"


@pytest.mark.parametrize("options, states", [
    ("", "false false false"),
    ("-ea", "true true false"),
    ("-ea -da:Probe$Other -esa", "true false true"),
    ("-ea:... -ea:java...", "true true true"),
    ("-ea:java.util... -da:java... -ea:Probe -da:Probe", "false false true"),
    ("-enableassertions:java.ut...", "false false false"),
])
def test_assertion_switches(options, states):
    assert output(probe(options.split(), "assertions")) == states


def test_modules_can_be_opened():
    opens = ["--add-opens", "java.base/java.io=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    assert [output(probe(options, "open")) for options in ([], opens)] == ["false", "true"]


def test_a_property_cannot_stand_in_for_a_module_option():
    result = probe(["-Djdk.module.addopens.0=java.base/java.lang=ALL-UNNAMED"], "open")
    assert output(result) == "false" and "ignoring" in result.stderr


def test_boot_class_path_can_be_extended():
    assert output(midden("-Xbootclasspath/a:/none", f"-Xbootclasspath/a:{CLASSES}", "-ea", "Probe", "assertions")) == (
        "false false false")


def test_stack_size_sets_the_depth():
    small, large = (int(output(probe([option], "depth"))) for option in ("-Xss136k", "-Xss4m"))
    assert 1000 < small < large / 10


def test_direct_memory_is_bounded():
    assert "Cannot reserve" in probe(["-XX:MaxDirectMemorySize=1m"], "direct").stderr


@pytest.mark.parametrize("option", ["-verbose:gc", "-verbose:module,gc", "-XX:+PrintGC", "-XX:+PrintGCDetails",
                                    "-Xlog:gc"])
def test_spellings_of_the_log(option):
    assert "Pause Full (System.gc())" in output(probe([option], "collect"))


def test_flags_for_compilers_and_sharing_are_accepted_in_silence():
    result = probe("-Xint -Xshare:off -Xbatch -XX:+TieredCompilation -XX:TieredStopAtLevel=1 -XX:CICompilerCount=2 "
                   "-XX:ReservedCodeCacheSize=64m -XX:SharedArchiveFile=none -XX:-OmitStackTraceInFastThrow "
                   "-XX:-UsePerfData -XX:+UseCompressedOops -XX:CompileCommand=quiet -Xverify:none -Xnoclassgc -Xrs "
                   "-XX:+Unheard -XX:+IgnoreUnrecognizedVMOptions".split(), "echo")
    assert (output(result), result.stderr) == ("echo", "")


def test_tuning_that_no_collector_has_gets_a_warning():
    result = probe(["-XX:+ParallelRefProcEnabled"], "echo")
    assert output(result) == "echo" and "warning: -XX:+ParallelRefProcEnabled changes nothing" in result.stderr


def test_the_details_follow_the_log_to_a_file_with_a_colon_in_its_name(tmp_path):
    log = tmp_path / "gc-12:30.log"
    assert output(probe(["-XX:+PrintGCDetails", f"-Xloggc:{log}", "-XX:+PrintGC"], "collect")) == ""
    assert "Pause Full (System.gc())" in log.read_text() and "[gc,heap" in log.read_text()
