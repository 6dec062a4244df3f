"""The compiler's flags, what it shows to tools, and what it does at its limits."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["MIDDEN_BUILD"])
HERE = BUILD / "tests/compiler"
SUM = str(sum(3 * i + 1 + (i ^ 5) for i in range(100_000)))
LOGGED = ["-Xbatch", "-XX:+PrintCompilation"]
COMPILATION = re.compile(r"^ *\d+ +(\d+) ([% ])[s ][! ] +(\S+) \(\d+ bytes\)(.*)$", re.M)


def busy(work, *flags, wrapper=(), **options):
    return subprocess.run([*wrapper, BUILD / "bin/midden", *flags, "-cp", HERE / "classes", "Busy", work],
                          capture_output=True, text=True, timeout=300, **options)


def compiled(result):
    """The methods that were compiled, in order, with % before those that are entered at a loop."""
    assert result.returncode == 0, result.stderr
    return [f"{mark}{name}".strip() for _, mark, name, remark in COMPILATION.findall(result.stdout) if not remark]


def inlined(result):
    return set(re.findall(r"Busy::(\w+) \(\d+ bytes\) +inlined", result.stdout))


def test_hot_methods_and_loops_are_compiled_and_the_rest_are_not():
    result = busy("calls", *LOGGED)
    assert {"Busy::caller", "%Busy::calls"} <= set(compiled(result)) and "Busy::main" not in compiled(result)
    assert SUM in result.stdout.splitlines()


def test_a_batch_run_compiles_alike_under_every_collector():
    logs = [compiled(busy("library", *LOGGED, f"-XX:GC={name}")) for name in ("appel", "g1", "marksweep")]
    assert len(logs[0]) > 50 and logs[0] == logs[1] == logs[2]


@pytest.mark.parametrize("flag", ["-Xint", "-XX:CompileThreshold=10000000", "-XX:CIStop=1"])
def test_nothing_is_compiled(flag):
    assert busy("calls", *LOGGED, flag).stdout == SUM + "\n"


def test_xcomp_compiles_what_runs_once():
    assert "Busy::main" in compiled(busy("calls", "-Xcomp", "-XX:+PrintCompilation"))


def test_background_compilation_waits_for_the_module_system():
    def compiled_early(*flags):
        result = busy("calls", "-XX:+PrintCompilation", "-Xlog:class+load", *flags)
        before, module_layer, _ = result.stdout.partition(" java.lang.ModuleLayer$Controller ")
        assert module_layer
        return COMPILATION.findall(before)

    assert compiled_early("-Xbatch") and not compiled_early()


def test_on_stack_replacement_can_be_turned_off():
    assert "%Busy::calls" not in compiled(busy("calls", *LOGGED, "-XX:-UseOnStackReplacement"))


def test_compilations_are_chosen_by_number():
    result = busy("library", *LOGGED, "-XX:CIStart=5", "-XX:CIStop=8")
    assert {number for number, *_ in COMPILATION.findall(result.stdout)} == {"5", "6", "7"}


@pytest.mark.parametrize("pattern", ["Busy::small", "Busy.small", "Busy,small", "B*::sm*"])
def test_an_excluded_method_is_neither_compiled_nor_inlined(pattern):
    result = busy("calls", *LOGGED, "-XX:+PrintInlining", f"-XX:CompileCommand=exclude,{pattern}")
    assert "Busy::small" not in compiled(result) and inlined(result) == {"caller", "other"}


def test_only_what_is_named_is_compiled():
    commands = [f"-XX:CompileCommand=compileonly,Busy::{name}" for name in ("small", "other")]
    assert set(compiled(busy("calls", *LOGGED, *commands))) == {"Busy::small", "Busy::other"}


@pytest.mark.parametrize("flags, expected", [
    ([], {"caller", "small", "other"}),
    (["-XX:-Inline"], set()),
    (["-XX:CompileCommand=dontinline,Busy::other"], {"caller", "small"}),
])
def test_inlining_is_steered(flags, expected):
    assert inlined(busy("calls", "-Xbatch", "-XX:+PrintInlining", *flags)) == expected


def test_a_large_method_is_inlined_on_command():
    flags = ["-Xbatch", "-XX:+PrintInlining", "-XX:FreqInlineSize=0"]
    assert "fickle" not in inlined(busy("changes", *flags))
    assert "fickle" in inlined(busy("changes", *flags, "-XX:CompileCommand=inline,Busy::fickle"))


def test_a_method_is_disassembled():
    printed = busy("calls", "-Xbatch", "-XX:CompileCommand=print,Busy::caller").stdout
    assert re.findall(r"Compiled method \d+: (.*)", printed) == ["Busy::caller(I)I"]
    assert re.search(r"xor \w+, 0x0*5", printed)


@pytest.mark.parametrize("command", ["exclud,Busy::small", "exclude", "exclude,small"])
def test_a_wrong_command_is_named_and_ignored(command):
    result = busy("calls", f"-XX:CompileCommand={command}")
    assert result.stdout == SUM + "\n" and f"CompileCommand={command} is ignored" in result.stderr


@pytest.mark.parametrize("flags, expected", [([], "0 0"), (["-XX:-EliminateLocks"], "0 8"),
                                             (["-XX:-DoEscapeAnalysis"], "24 8"),
                                             (["-XX:-EliminateAllocations"], "24 8")])
def test_escape_analysis_removes_allocations_unless_told_not_to(flags, expected):
    assert busy("allocation", "-Xbatch", *flags).stdout == expected + "\n"


def printed_loop(name, *flags):
    result = busy("loops", "-Xbatch", "-XX:-UseOnStackReplacement", f"-XX:CompileCommand=print,Busy::{name}", *flags)
    assert result.stdout.endswith(busy("loops", "-Xint").stdout)
    return result.stdout.split("Compiled method")[-1]


@pytest.mark.parametrize("level, feature, register", [(3, "avx512vl", "zmm"), (2, "avx2", "ymm")])
def test_vectors_are_as_wide_as_the_processor_and_the_flag_allow(level, feature, register):
    if feature not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"the processor lacks {feature}")
    code = printed_loop("scale", f"-XX:UseAVX={level}")
    assert f"vpmulld {register}" in code and (level == 3 or "zmm" not in code)


@pytest.mark.parametrize("flag", ["-XX:-UseSuperWord", "-XX:UseAVX=1", "-XX:-RangeCheckElimination"])
def test_a_loop_that_is_not_vectorised_is_unrolled_unless_told_not_to(flag):
    assert printed_loop("scale", flag).count("imul") > 2
    assert printed_loop("scale", flag, "-XX:LoopUnrollLimit=0").count("imul") == 1


@pytest.mark.parametrize("name", ["spread", "total"])
def test_a_dependence_or_a_floating_sum_is_not_vectorised(name):
    assert "vector_loop" not in printed_loop(name)


def test_a_method_that_keeps_failing_its_guards_settles():
    result = busy("changes", *LOGGED, "-XX:+TraceDeoptimization")
    assert busy("changes", "-Xint").stdout.strip() in result.stdout.splitlines()
    assert 1 <= result.stdout.count("Deoptimising") < 500 and 2 <= compiled(result).count("Busy::fickle") <= 8


def test_deoptimize_a_lot_invalidates_code_that_is_right():
    assert "made not entrant" not in busy("library", *LOGGED, "-XX:CompileCommand=compileonly,Busy::*").stdout
    assert busy("library", *LOGGED, "-XX:+DeoptimizeALot").stdout.count("an assumption no longer holds") > 100


def test_a_full_code_cache_is_reported_once_and_the_program_goes_on():
    result = busy("library", "-Xbatch", "-XX:ReservedCodeCacheSize=16k")
    assert result.stdout == busy("library", "-Xint").stdout and result.stderr.count("code cache is full") == 1


def test_retired_code_makes_room_for_new():
    result = busy("changes", *LOGGED, "-XX:+DeoptimizeALot", "-XX:CompileThreshold=1", "-XX:ReservedCodeCacheSize=16k",
                  "-XX:CompileCommand=compileonly,Busy::*")
    assert len(compiled(result)) > 20 and "code cache is full" not in result.stderr


def compile_large(folder, body):
    """Compiles a method with that body and nothing else. Returns the log, and the VM's peak memory in MB."""
    (folder / "Large.java").write_text(f"""public class Large {{
        static int large(int x) {{ {body} return x; }}
        public static void main(String[] args) {{ for (int i = 0; i < 3; i++) System.out.println(large(1)); }}
    }}""")
    subprocess.run([Path(os.environ["MIDDEN_JDK"], "bin/javac"), "-J-XX:TieredStopAtLevel=1", folder / "Large.java"],
                   check=True)
    with subprocess.Popen([BUILD / "bin/midden", *LOGGED, "-XX:RetranslateThreshold=1", "-XX:CompileThreshold=0",
                           "-XX:CompileCommand=compileonly,Large::large", "-cp", folder, "Large"],
                          stdout=subprocess.PIPE, text=True) as vm:
        printed = vm.stdout.read()
        _, status, usage = os.wait4(vm.pid, 0)
    assert status == 0
    return printed, usage.ru_maxrss / 1024


def test_a_method_that_is_too_large_stays_interpreted(tmp_path):
    printed, _ = compile_large(tmp_path, "x = x * x + x >> 1;" * 6000)
    assert len(re.findall("Large::large .*SKIPPED.*too large", printed)) == 1 and "1" in printed.splitlines()


def test_a_removed_object_takes_memory_only_in_the_blocks_that_use_it(tmp_path):
    printed, peak_mb = compile_large(tmp_path, "{ int[] a = {x, 1}; if (x % 3 == 0) a[1] = 2; x = a[0] + a[1]; }" * 900)
    assert "Large::large" in printed and "SKIPPED" not in printed and peak_mb < 80


def test_no_page_is_writable_and_executable():
    permissions = re.findall(r"^\w+-\w+ (\S+)", busy("maps", "-Xbatch").stdout, re.M)
    assert "r-xs" in permissions and not [given for given in permissions if "wx" in given]


def test_without_executable_memory_the_program_is_interpreted():
    result = busy("calls", *LOGGED, wrapper=[HERE / "no_executable_memory"])
    assert result.stdout == SUM + "\n" and result.stderr.count("refuses executable memory") == 1


def test_the_map_for_perf_names_compiled_code():
    _, pid = busy("pid", "-Xbatch", "-XX:+DumpPerfMapAtExit").stdout.split()
    path = Path(f"/tmp/perf-{pid}.map")
    lines = path.read_text().splitlines()
    path.unlink()
    assert all(re.fullmatch(r"[0-9a-f]+ [0-9a-f]+ \S.*", line) for line in lines)
    assert any(line.endswith(" Busy::caller") for line in lines)


def test_a_crash_report_names_compiled_frames(tmp_path):
    result = busy("crash", "-Xbatch", "-XX:CompileCommand=exclude,Busy::crash", cwd=tmp_path)
    assert result.returncode == -signal.SIGSEGV
    assert re.search(r"Busy(::|\.)pokeVia.*Busy\.crash\(Busy.java", result.stderr, re.S), result.stderr


def test_a_volatile_store_is_fenced_only_where_a_load_could_pass_it():
    printed = subprocess.check_output([BUILD / "bin/midden", "-Xbatch", "-XX:CompileCommand=exclude,Fences::main",
                                       "-XX:LoopUnrollLimit=0",  # or each copy of a loop's body would be counted
                                       "-XX:CompileCommand=print,Fences::*", "-cp", HERE / "classes", "Fences"],
                                      text=True)
    codes = dict(re.findall(r"Fences::(\w+\d)\(.*\n((?:[ b].*\n)+)", printed))
    assert len(codes) == 9
    assert {name: code.count("lock add") for name, code in codes.items()} == {name: int(name[-1]) for name in codes}
    assert re.search(r"jnz .*\n.*lock add.*\n.*jmp ", codes["onlyIfRecursive1"])
