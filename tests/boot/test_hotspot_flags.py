"""A command line that HotSpot starts with starts here, and programs find the flags that they look for."""
import gzip
import re
import struct

import pytest

from launching import CLASSES, JDK, midden, output, probe, run

ROW = re.compile(r"^ *(\S+) +(\w+) += +(\S*) +\{(.*)\} +\{(.*)\}$", re.M)


def hotspots_flags(*options):
    return ROW.findall(output(run(JDK / "bin/java", *options, "-XX:+PrintFlagsFinal", "-version")))


def flags(options, *arguments):
    return output(midden(*options, "-cp", CLASSES, "Flags", *arguments)).splitlines()


@pytest.mark.parametrize("collector", ["Serial", "Parallel", "G1", "Epsilon"])
def test_every_flag_of_hotspot_is_taken_with_hotspots_value(collector):
    rows = hotspots_flags("-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-Xmx64m",
                          f"-XX:+Use{collector}GC")
    options = [f"-XX:{'+' if value == 'true' else '-'}{name}" if kind == "bool" else f"-XX:{name}={value}"
               for kind, name, value, _, _ in rows if name not in ("StartFlightRecording", "PrintFlagsFinal")]
    assert len(options) > 800
    assert output(probe(options, "echo")) == "echo"


def test_every_product_flag_is_listed_once_and_is_manageable_if_it_is_on_hotspot():
    ours = ROW.findall(output(midden("-XX:+PrintFlagsFinal", "-version")))
    names = [row[1] for row in ours]
    theirs = hotspots_flags()
    assert len(names) == len(set(names))
    assert {row[1] for row in theirs} - set(names) == {"StartFlightRecording"}
    assert {row[1] for row in theirs if "manageable" in row[3]} <= set(flags([], "manageable"))


def test_the_table_knows_which_of_hotspots_flags_the_collectors_have():
    hotspots = {row[1] for row in hotspots_flags("-XX:+UnlockExperimentalVMOptions", "-XX:+UnlockDiagnosticVMOptions")}
    everywhere = set(re.findall(r"^  -XX:\W*(\w+)", output(midden("-XX:help")), re.M))
    some = set(re.findall(r"^  -XX:(?:\[\+\|-\](\w+)|(\w+)=)", output(midden("-XX:GC=help")), re.M))
    options = [f"-XX:+{switch}" if switch else f"-XX:{name}=1" for switch, name in some
               if (switch or name) in hotspots - everywhere]
    result = probe(["-XX:+UseEpsilonGC", *options], "echo")
    assert output(result) == "echo" and result.stderr.count("'epsilon' does not have") == len(options) > 20


@pytest.mark.parametrize("options, phrase", [
    ("-XX:G1HeapRegionSize=1m", "-XX:G1HeapRegionSize=1m changes nothing: the collector 'appel'"),
    ("-XX:+UseEpsilonGC -XX:SurvivorRatio=4", "-XX:SurvivorRatio=4 changes nothing"),
    ("-XX:InitialSurvivorRatio=6", "InitialSurvivorRatio=6 changes nothing"),
    ("-XX:+UseG1GC -XX:-G1UsePreventiveGC", "G1UsePreventiveGC changes nothing"),
    ("-XX:MaxTenuringThreshold=16", "using -XX:MaxTenuringThreshold=15"),
    ("-Xmx64m -Xmn128m", f"using -XX:MaxNewSize={56 << 20}"),
    ("-XX:+UseG1GC -Xmx64m -Xmn64m", f"using -XX:MaxNewSize={56 << 20}"),
    ("-Xmx64m -XX:MaxNewSize=1g", f"using -XX:MaxNewSize={56 << 20}"),
    ("-XX:NewSize=16m -XX:MaxNewSize=8m", f"using -XX:MaxNewSize={16 << 20}"),
    ("-Xmx40g", "at most 32g"),
    ("-XX:StartFlightRecording:filename=a", "no flight recorder"),
    ("-XX:StartFlightRecording", "no flight recorder"),
    ("-XX:+UseZGC", "which is of another design"),
    ("-XX:-UseCompressedOops", "always true"),
    ("-XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=/none/dump", "cannot write /none/dump"),
])
def test_a_line_for_hotspot_starts_with_one_warning(options, phrase):
    result = probe(options.split(), "echo")
    assert output(result) == "echo" and phrase in result.stderr
    assert result.stderr.startswith("midden: warning: ") and len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("options, name, answer", [
    ("", "UseSerialGC", "true DEFAULT"),
    ("", "UseG1GC", "false DEFAULT"),
    ("-XX:+UseG1GC", "UseG1GC", "true VM_CREATION"),
    ("-XX:GC=parallel -XX:+UseG1GC", "UseG1GC", "false VM_CREATION"),
    ("-XX:+UseG1GC -XX:-UseG1GC", "GC", "appel DEFAULT"),
    ("-XX:+UseZGC", "UseZGC", "false VM_CREATION"),
    ("-XX:+AggressiveHeap", "UseParallelGC", "true DEFAULT"),
    ("-XX:+AggressiveHeap -XX:MaxRAM=1g", "MaxHeapSize", f"{512 << 20} DEFAULT"),
    ("-XX:MaxRAMFraction=8 -XX:MaxRAM=4g", "MaxRAMPercentage", "12.5 VM_CREATION"),
    ("-XX:InitialRAMPercentage=0", "InitialRAMPercentage", "0.0 VM_CREATION"),
    ("-XX:+AlwaysTenure", "MaxTenuringThreshold", "0 VM_CREATION"),
    ("-XX:CompressedClassSpaceSize=64m", "CompressedClassSpaceSize", f"{64 << 20} VM_CREATION"),
    ("-XX:-UseCompressedOops", "UseCompressedOops", "true DEFAULT"),
    ("", "JavaPriority1_To_OSPriority", "-1 DEFAULT"),
])
def test_a_program_reads_a_flag(options, name, answer):
    assert flags(options.split(), name) == [answer]


def test_a_file_of_flags_may_have_comments(tmp_path):
    (tmp_path / "flags").write_text("# the collector's choice\r\n+UseParallelGC NewRatio=5 # NewRatio=6\r\n")
    assert flags([f"-XX:Flags={tmp_path}/flags"], "GC", "NewRatio") == ["parallel DEFAULT", "5 VM_CREATION"]


def test_a_list_flag_keeps_every_value():
    assert flags(["-XX:OnError=first", "-XX:OnError=second"], "OnError") == ["first", "second VM_CREATION"]


def test_a_program_changes_flags_within_their_limits():
    assert flags([], "MinHeapFreeRatio=10", "MaxHeapFreeRatio=5", "HeapDumpGzipLevel=10", "MaxHeapFreeRatio",
                 "G1PeriodicGCSystemLoadThreshold=0.5") == [
        "10 MANAGEMENT", "refused: MinHeapFreeRatio must be at most MaxHeapFreeRatio",
        "refused: -XX:HeapDumpGzipLevel=10: the value must be between 0 and 9", "70 DEFAULT", "0.5 MANAGEMENT"]


def record_lengths(dump):
    """Follows the lengths of an HPROF file's records, which must lead exactly to its end record."""
    assert dump.startswith(b"JAVA PROFILE 1.0.2\0")
    position, lengths = 31, []
    while position < len(dump):
        tag, _, length = struct.unpack_from(">BII", dump, position)
        position += 9 + length
        lengths.append(length)
    assert (tag, position) == (0x2C, len(dump))
    return lengths


@pytest.mark.parametrize("collector", ["appel", "parallel", "cms", "g1", "semispace"])
def test_a_full_collection_that_allocation_causes_has_a_dump_before_it(tmp_path, collector):
    options = [f"-XX:GC={collector}", "-Xmx8m", "-XX:+HeapDumpBeforeFullGC", f"-XX:HeapDumpPath={tmp_path}", "-Xlog:gc"]
    log = "\n".join(flags(options, "fill"))
    planned = re.findall(r"Pause Full (?!\(Promotion Failed)", log)
    assert len(list(tmp_path.iterdir())) == len(planned) > 0


@pytest.mark.parametrize("collector", ["appel", "g1", "marksweep"])
def test_dumps_around_a_full_collection_are_numbered_and_compressed(tmp_path, collector):
    options = [f"-XX:GC={collector}", "-XX:+HeapDumpBeforeFullGC", "-XX:HeapDumpGzipLevel=5",
               f"-XX:HeapDumpPath={tmp_path}", "-XX:FullGCHeapDumpLimit=3"]
    flags(options, "gc", "HeapDumpAfterFullGC=true", "gc", "gc")
    files = sorted(tmp_path.iterdir())
    assert [re.sub(r"pid\d+", "", file.name) for file in files] == [f"java_.hprof.gz{n}" for n in ("", ".1", ".2")]
    _, before, after = (gzip.decompress(file.read_bytes()) for file in files)
    assert len(before) > len(after) > 5 * files[2].stat().st_size
    assert max(record_lengths(before)) == max(record_lengths(after)) == 18 + 8 * 300_000
