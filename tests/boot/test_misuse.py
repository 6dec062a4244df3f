"""Each misuse gets one message that names its cause, and exit code 1."""
import shutil

import pytest

from launching import CLASSES, MIDDEN, midden, output, probe, run


def assert_refused(result, *phrases):
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1
    for phrase in phrases:
        assert phrase in result.stderr


@pytest.mark.parametrize("options, phrases", [
    ("-XX:GC=apel", ["'apel'", "'appel'"]),
    ("-XX:GC=/none/libmine.so", ["/none/libmine.so"]),
    ("-XX:SurviverRatio=4", ["SurviverRatio", "-XX:SurvivorRatio"]),
    ("-XX:+verifygc", ["-XX:+VerifyGC"]),
    ("-XX:+UseSerailGC", ["-XX:+UseSerialGC"]),
    ("-XX:VerifyGC", ["-XX:+VerifyGC"]),
    ("-XX:GCStress=often", ["GCStress", "number"]),
    ("-XX:GC=appel -XX:MaxTenuringThreshold=16", ["between 0 and 15"]),
    ("-XX:MaxTenuringThreshold=17", ["between 0 and 15"]),
    ("-XX:+PrintTenuringDistribution", ["-Xlog:gc+age"]),
    ("-XX:+TieredCompilaton", ["-XX:+TieredCompilation"]),
    ("-XX:+MakeItFaster", ["has this flag. -XX:help"]),
    ("-XX:TieredStopAtLevel=one", ["TieredStopAtLevel", "number"]),
    ("-XX:+CollectCycles", ["'appel'", "for refcount;"]),
    ("-XX:GC=epsilon -XX:MinHeapFreeRatio=9", ["'epsilon'", "appel, cms, g1", "malloc"]),
    ("-XX:GC=appel -XX:StartFlightRecording:filename=a", ["flight recorder"]),
    ("-XX:GC=semispace -XX:SurvivorRatio=4", ["SurvivorRatio", "'semispace'"]),
    ("-XX:GC=semispace -Xmn4m", ["-Xmn4m", "'semispace'", "for appel, cms"]),
    ("-XX:GC=appel -Xmx64m -Xmn128m", ["leaves no old one"]),
    ("-Xmx64mb", ["-Xmx64mb", "size"]),
    ("-Xmx", ["-Xmx", "size"]),
    ("-Xmx0", ["-Xmx0"]),
    ("-Xmx100k", ["at least"]),
    ("-XX:GC=appel -Xmx33g", ["32g"]),
    ("-Xms64m -Xmx32m", ["above"]),
    ("-Xss10k", ["-Xss10k", "136k"]),
    ("-Xss2g", ["-Xss2g", "1g"]),
    ("-xmx64m", ["-xmx64m", "-Xmx"]),
    ("--add-open=java.base/java.lang=ALL-UNNAMED", ["--add-opens"]),
    ("-verison", ["-version"]),
    ("-verbose:gc,klass", ["-verbose:klass", "class, gc"]),
    ("-Xlog:gcc", ["gcc"]),
    ("-Xlog:gc+phase", ["'phases'"]),
    ("-Xmx64m -XX:MaxRAMPercentage=half", ["MaxRAMPercentage=half"]),
    ("-XX:GC=appel -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=/none/dump", ["/none/dump", "No such file"]),
    ("-XX:GC=appel -XX:ErrorFile=/none/report", ["/none/report", "No such file"]),
    ("-XX:TranslatorTally=/none/tally", ["/none/tally", "No such file"]),
    ("@/none", ["@/none", "No such file"]),
    ("-XX:GCEvents=/none/events.jsonl", ["/none/events.jsonl", "No such file"]),
    ("-XX:VMOptionsFile=/none", ["/none", "No such file"]),
    ("-XX:PrintClassLayout=HashMap", ["'HashMap'"]),
    ("--patch-module=java.base", ["MODULE=PATH"]),
    ("--patch-module=java.base=a --patch-module=java.base=b", ["more than once"]),
    ("-Djava.ext.dirs=lib", ["java.ext.dirs"]),
    ("-javaagent:agent.jar", ["agents"]),
])
def test_wrong_option(options, phrases):
    assert_refused(probe(options.split(), "echo"), *phrases)


def test_heap_too_small_to_start_in():
    padding = [f"-Dkey{number}={'x' * 100_000}" for number in range(11)]
    assert_refused(probe(["-Xmx1m", *padding], "echo"), "too small", "-Xmx")


@pytest.mark.parametrize("options", ["-XX:GC=appel", "-XX:GC=malloc -Xmx16m", "-XX:GC=g1 -Xmx16m -Xss16m"])
def test_address_space_is_too_little_up_to_some_limit_and_enough_beyond_it(options):
    results = [run("prlimit", f"--as={megabytes << 20}", MIDDEN, *options.split(), "-cp", CLASSES, "Probe", "echo")
               for megabytes in range(4, 900, 18)]
    first_success = [result.returncode for result in results].index(0)
    assert first_success > 0
    for result in results[:first_success]:
        assert_refused(result, "`ulimit -v`")
    assert {output(result) for result in results[first_success:]} == {"echo"}


def test_installation_with_a_broken_vm(tmp_path):
    for folder in "bin", "lib/midden":
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "lib/midden/libjvm.so").touch()
    assert_refused(run(shutil.copy(MIDDEN, tmp_path / "bin"), "-version"), "libjvm.so")


def test_jemalloc_configured_against_the_collector():
    assert_refused(probe(["-XX:GC=malloc"], "echo", MALLOC_CONF="retain:true"), "retain:false")


def test_unclosed_quote():
    assert_refused(probe([], "echo", JAVA_TOOL_OPTIONS="-Da='b"), "JAVA_TOOL_OPTIONS")


def test_option_without_its_value():
    assert_refused(midden("-cp"), "-cp")


def test_missing_jar():
    assert_refused(midden("-jar", "/none.jar"), "/none.jar")


def test_missing_module():
    result = midden("-m", "no.such/Main")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.endswith("Module no.such not found\n")


def test_missing_jdk(tmp_path):
    assert_refused(midden("-version", MIDDEN_JDK=str(tmp_path)), str(tmp_path), "MIDDEN_JDK")


@pytest.mark.parametrize("version, phrase", [("11.0.2", "JDK 11.0.2"), ("17.0.2", "lib/modules")])
def test_wrong_jdk(tmp_path, version, phrase):
    (tmp_path / "release").write_text(f'IMPLEMENTOR="x"\nJAVA_VERSION="{version}"\n')
    assert_refused(midden("-version", MIDDEN_JDK=str(tmp_path)), phrase)
