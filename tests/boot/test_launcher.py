"""The ways to start the VM: `midden`, the JDK's own launcher, and the invocation API."""
import re
import zipfile

import pytest

from launching import CLASSES, HERE, JDK, LIBRARY, MIDDEN, midden, output, probe, run

LARGE_TLS = f"-XX:GC={HERE}/libboot_large_tls.so"


def mapped_vms(result):
    return set(re.findall(r"\S*/libjvm\.so", output(result)))


@pytest.mark.parametrize("options", [[], ["-server"], ["-client", "-Xint"], ["-cp", ".", "-server"]])
def test_hotspot_is_never_mapped(options):
    assert mapped_vms(probe(options, "maps")) == {str(LIBRARY.resolve() / "libjvm.so")}


def test_hotspot_is_not_mapped_from_the_library_path_or_the_environment():
    result = probe([], "maps", LD_LIBRARY_PATH=str(JDK / "lib/server"), JDK_JAVA_OPTIONS="-server")
    assert mapped_vms(result) == {str(LIBRARY.resolve() / "libjvm.so")}


def test_java_takes_it_as_an_alternative_vm():
    result = run(JDK / "bin/java", f"-XXaltjvm={LIBRARY}", "-XX:GC=semispace", "-cp", CLASSES, "Probe", "maps")
    assert mapped_vms(result) == {str(LIBRARY.resolve() / "libjvm.so")}
    assert "libsemispace.so" in result.stdout


def test_arguments_of_the_program_arrive_untouched():
    assert output(probe([], "echo", "-server", "@none", "", "--help", "é")) == "echo|-server|@none||--help|é"


def test_jars_wildcards_and_argument_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "probe.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Probe\n")
        for file in CLASSES.iterdir():
            jar.write(file, file.name)
    (tmp_path / "options").write_text(f'-server\n"-Dkey=two words"\n-cp {tmp_path}/*\n')
    assert output(midden("-jar", tmp_path / "probe.jar", "echo", "a")) == "echo|a"
    assert output(midden(f"@{tmp_path}/options", "Probe", "property", "key")) == "two words"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_an_argument_file_as_windows_saves_it(tmp_path, encoding):
    text = f'\ufeff-Xmx32m # a comment\r\n"-Dkey=é \\\r\n  世"\r\n-cp {CLASSES}\r\nProbe property\r\n'
    (tmp_path / "options").write_bytes(text.encode(encoding))
    assert output(midden(f"@{tmp_path}/options", "key")) == "é 世"


def test_the_environment_may_name_an_argument_file_as_windows_saves_it(tmp_path):
    (tmp_path / "my options").write_text("\ufeff-Dkey=é\r\n")
    assert output(probe([], "property", "key", JDK_JAVA_OPTIONS=f"-Xmx32m '@{tmp_path}/my options'")) == "é"


@pytest.mark.parametrize("value", ["Probe", "-jar probe.jar", "-m jdk.jartool"])
def test_the_environment_may_not_name_the_program(value):
    result = probe([], "echo", JDK_JAVA_OPTIONS=value)
    assert result.returncode == 1 and "JDK_JAVA_OPTIONS may hold only options" in result.stderr


def test_argument_files_can_be_disabled():
    assert "main class @none" in midden("--disable-@files", "@none").stderr


def test_a_module_runs():
    assert output(midden("-m", "jdk.jartool/sun.tools.jar.Main", "--version")).startswith("jar 17")


def test_a_source_file_runs(tmp_path):
    source = tmp_path / "Exits.java"
    source.write_text("class Exits { public static void main(String[] a) { System.exit(a.length); } }")
    assert midden(source, "x", "y", "z").returncode == 3


def test_an_uncaught_exception_gives_a_trace_and_exit_code_1():
    result = probe([], "nonsense")
    assert result.returncode == 1
    assert result.stderr.startswith('Exception in thread "main" java.lang.IllegalArgumentException: nonsense\n\tat ')


def test_version_and_help():
    assert "midden (build" in midden("-version").stderr
    assert "-XX:GC=NAME" in output(midden("--help"))


def test_starting_again_for_thread_local_storage_leaves_no_trace():
    result = probe([LARGE_TLS], "environment", JAVA_TOOL_OPTIONS="-Xmx32m")
    assert output(result) == output(probe([], "environment", JAVA_TOOL_OPTIONS="-Xmx32m"))
    assert result.stderr == "Picked up JAVA_TOOL_OPTIONS: -Xmx32m\n"


def test_starting_again_reads_nothing_twice():
    result = run("bash", "-c", '"$@" @<(echo -Dkey=piped) Probe property key', "bash", MIDDEN, LARGE_TLS, "-cp",
                 CLASSES, JDK_JAVA_OPTIONS="-Xmx32m")
    assert output(result) == "piped"
    assert result.stderr == "NOTE: Picked up JDK_JAVA_OPTIONS: -Xmx32m\n"


@pytest.mark.parametrize("launcher", [[MIDDEN], [JDK / "bin/java", f"-XXaltjvm={LIBRARY}"]], ids=["midden", "java"])
@pytest.mark.parametrize("script", [
    '"$@" -XX:VMOptionsFile=<(echo "$OPTIONS") Probe property key',
    'echo "$OPTIONS" | "$@" -XX:VMOptionsFile=/dev/stdin Probe property key',
    'echo "$OPTIONS" | JAVA_TOOL_OPTIONS=-XX:VMOptionsFile=/dev/stdin "$@" Probe property key',
])
def test_starting_again_keeps_a_piped_options_file(launcher, script):
    result = run("bash", "-c", script, "bash", *launcher, "-cp", CLASSES, OPTIONS=f"{LARGE_TLS} '-Dkey=was piped'")
    assert output(result) == "was piped"


def test_java_refuses_to_start_again_without_a_piped_argument_file():
    def run_java(script):
        return run("bash", "-c", script, "bash", JDK / "bin/java", f"-XXaltjvm={LIBRARY}", LARGE_TLS, "-cp", CLASSES)

    result = run_java('echo Probe echo | "$@" @/dev/stdin')
    assert result.returncode == 1 and "@/dev/stdin is a pipe" in result.stderr
    assert output(run_java('echo | "$@" Probe echo @/dev/stdin')) == "echo|@/dev/stdin"


def test_java_starts_again_too():
    result = run(JDK / "bin/java", f"-XXaltjvm={LIBRARY}", LARGE_TLS, "-cp", CLASSES, "Probe", "echo", "@a", "")
    assert output(result) == "echo|@a|"


def test_invocation_api():
    result = run(HERE / "boot_embedder", f"-Djava.class.path={CLASSES}", "-Xunknown")
    assert output(result).splitlines() == [
        "machines 0", "create 0", "create again -5", "machines 1", "unknown version -3", "before attaching -2",
        "visitor main true", "detach 0", "Thread-0 main false", "last thread", "hook", "destroy 0", "machines 0"]


def test_an_embedding_program_is_never_started_again():
    result = run(HERE / "boot_embedder", LARGE_TLS)
    assert output(result).count("machines") == 2 and "GLIBC_TUNABLES=" in result.stdout


@pytest.mark.parametrize("option", ["-Xmx64mb", "-XX:GC=appel -Xmx33g", "-XX:GC=apel", "-unknown"])
def test_an_embedding_program_survives_a_wrong_option_and_hears_why(option):
    result = run(HERE / "boot_embedder", *option.split())
    first, message, *rest = output(result).splitlines()
    assert message.startswith("hook: midden: ") and result.stderr == ""
    assert [first, *rest] == ["machines 0", "create -1", "create again -1", "machines 0"]
