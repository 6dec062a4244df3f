"""The foreign function API, on the JDK in MIDDEN_JDK."""
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["MIDDEN_BUILD"])
JDK = Path(os.environ["MIDDEN_JDK"])
HERE = BUILD / "tests/foreign"
RELEASE = int(re.search(r'JAVA_VERSION="(\d+)', (JDK / "release").read_text())[1])
MIDDEN, JAVA = BUILD / "bin/midden", JDK / "bin/java"
PROGRAMS = ["Downcalls", "Upcalls", "SharedArenas"] + ["HeapArguments"] * (RELEASE >= 25)
C_TYPES = {"Z": "_Bool", "B": "signed char", "C": "unsigned short", "S": "short", "I": "int", "J": "long", "F": "float",
           "D": "double", "P": "void *"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(vm, *arguments):
    return subprocess.run([vm, "-Xmx32m", "--enable-preview", "--enable-native-access=ALL-UNNAMED",
                           f"-Djava.library.path={HERE}", "-cp", HERE / str(RELEASE), *arguments],
                          capture_output=True, text=True, timeout=600)


def output(vm, *arguments):
    result = run(vm, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def random_type(rng):
    if rng.random() < 0.6:
        return rng.choice("ZBCSIJFFDDDP")
    return "{" + "".join(rng.choices("BSIJFFDDP", k=rng.choice([1, 2, 2, 3, 3, 4, 7]))) + "}"


def c_function(number, types):
    """The function that Signatures.java expects for this signature."""
    lines = []
    for i, kind in enumerate(types):
        members = "".join(f"{C_TYPES[letter]} m{j};" for j, letter in enumerate(kind[1:-1]))
        lines.append(f"typedef {C_TYPES.get(kind, f'struct {{{members}}}')} t{number}_{i};")
    parameters = ", ".join(f"t{number}_{i} v{i}" for i in range(1, len(types))) or "void"
    arguments = ", ".join(f"v{i}" for i in range(1, len(types)))
    lines.append(f"t{number}_0 f{number}({parameters}) {{")
    lines.append(f"t{number}_0 v0 = ((t{number}_0 (*)({parameters}))upcall)({arguments});")
    lines += [f"memcpy(records[{i}], &v{i}, sizeof v{i});" for i in range(len(types))]
    return "\n".join([*lines, "return v0; }\n"])


def test_values_of_every_signature_cross_in_both_directions():
    rng = random.Random(454)
    results = [*C_TYPES, "{JJ}", "{DD}", "{JD}", "{DJ}", "{FFF}", "{BBB}", "{IFS}", "{JJJ}"]
    signatures = [[result, *(random_type(rng) for _ in range(rng.randrange(16)))] for result in results]
    signatures += [["I"], ["F", *"IF" * 110], ["D", *"JD" * 55]]
    Path("generated.c").write_text("#include <string.h>\nvoid (*upcall)(void); _Alignas(8) char records[256][64];\n"
                                   + "".join(c_function(*entry) for entry in enumerate(signatures)))
    subprocess.run([os.environ["CC"], "-shared", "-fPIC", "-o", "generated.so", "generated.c"], check=True)
    assert output(MIDDEN, "Signatures", *map(",".join, signatures)) == f"checked {len(signatures)}\n"


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_prints_what_it_does_on_hotspot(program):
    assert output(MIDDEN, program) == output(JAVA, program) != ""


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_does_so_under_every_collector(program):
    expected = output(JAVA, program)
    for collector in os.environ["MIDDEN_COLLECTORS"].split(","):
        cycles = ["-XX:+CollectCycles"] * (collector == "refcount")
        assert output(MIDDEN, f"-XX:GC={collector}", "-XX:+VerifyGC", *cycles, program) == expected, collector


@pytest.mark.parametrize("case, expected", [("frees-itself", "42"), ("large-result", "1"), ("pending", "1 from C")])
def test_an_upcall_returns_properly(case, expected):
    assert output(MIDDEN, "Corners", case).strip() == expected


def test_a_compiled_null_check_works_on_a_thread_that_blocks_signals():
    assert output(MIDDEN, "-Xbatch", "Corners", "null") == "49999\n"


@pytest.mark.skipif(RELEASE < 25, reason="21 passes no arrays")
@pytest.mark.parametrize("collector", ["appel", "shenandoah"])
def test_compiled_critical_calls_need_no_native_method(collector):
    lines = output(MIDDEN, f"-XX:GC={collector}", "-Xmx8m", "-Xbatch", "-XX:+VerifyIR",
                   "-XX:CompileCommand=print,CompiledCritical::wrong", "CompiledCritical").splitlines()
    assert lines[-1] == "wrong 0" and any("leaf_call" in line for line in lines)
    assert not any("linkToNative" in line for line in lines)


@pytest.mark.parametrize("flag", ["-XX:GC=appel", "-XX:GC=shenandoah", "-XX:+DeoptimizeALot"])
def test_other_compiled_downcalls_need_none_either(flag):
    lines = output(MIDDEN, flag, "-Xmx8m", "-Xbatch", "-XX:+VerifyIR",
                   "-XX:CompileCommand=print,CompiledDowncalls::wrong", "CompiledDowncalls").splitlines()
    assert lines[-1] == "wrong 0" and any("a C function" in line for line in lines)
    assert "Deoptimize" in flag or not any("linkToNative" in line for line in lines)


def test_no_page_is_both_writable_and_executable():
    assert output(MIDDEN, "Corners", "pages").strip() == "[]"


@pytest.mark.parametrize("case, message", [("throws", "ArithmeticException"), ("overflows", "StackOverflowError"),
                                           ("critical", "linked as critical"), ("late", "arena has been closed")])
def test_an_upcall_that_cannot_return_ends_the_program_with_the_reason(case, message):
    result = run(MIDDEN, "Corners", case)
    assert result.returncode == 1 and message in result.stderr


@pytest.mark.parametrize("case, exit_code", [("returns", 0), ("exits", 3)])
def test_upcalls_do_not_keep_the_program_from_ending(case, exit_code):
    result = run(MIDDEN, "Corners", case)
    assert result.returncode == exit_code and result.stderr.count("an upcall is skipped") == 1
