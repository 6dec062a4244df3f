"""The JDK's tools, on a running VM. Each test looks only at a process that it has started."""
import gzip
import os
import pwd
import re
import resource
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from launching import CLASSES, ENVIRONMENT, JDK, LIBRARY, MIDDEN, output, run

FOLDER = Path(f"/tmp/hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}")
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Watched(subprocess.Popen):
    def __init__(self, *options):
        super().__init__([MIDDEN, "-Xmx32m", *options, "-cp", CLASSES, "Watched", "an argument"], text=True, bufsize=1,
                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT)
        assert self.stdout.readline() == "ready\n"
        self.counters, self.socket = FOLDER / str(self.pid), Path(f"/tmp/.java_pid{self.pid}")

    def order(self, line):
        print(line, file=self.stdin)
        return self.stdout.readline().strip()

    def tool(self, line, *more):
        name, *words = line.replace("PID", str(self.pid)).split()
        return run(JDK / "bin" / name, "-J-XX:TieredStopAtLevel=1", *words, *more)

    def jstat(self, option, until):
        """The counters follow the VM by a moment, so this reads them until they have caught up."""
        for _ in range(20):
            heading, row = output(self.tool(f"jstat {option} PID")).splitlines()
            figures = dict(zip(heading.split(), row.split()))
            if until(figures):
                return figures
        raise AssertionError(figures)

    def send(self, request):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.socket))
            connection.sendall(request)
            connection.shutdown(socket.SHUT_WR)
            return connection.makefile().read()

    def command(self, line):
        """What jcmd sends, without the time that it takes to start."""
        status, _, text = self.send(f"1\0jcmd\0{line}\0\0\0".encode()).partition("\n")
        return int(status), text


@pytest.fixture(scope="module")
def vm():
    with Watched("-Xmn10m", "-Dkey=value") as process:
        assert "GC.heap_dump" in output(process.tool("jcmd PID help"))
        yield process
        assert process.order("drop") == "done", "a tool must add nothing to the program's output"


def test_jps_lists_it(vm):
    assert f"{vm.pid} Watched an argument -Xmx32m -Xmn10m -Dkey=value" in output(vm.tool("jps -lvm")).splitlines()


def test_jstat_agrees_with_the_beans_and_the_flags():
    with Watched("-Xms32m", "-Xmn10m") as vm:
        vm.order("churn")
        output(vm.tool("jcmd PID GC.run"))
        full, young = vm.order("counts").strip("[]").split(", ")
        sizes = vm.jstat("-gc", until=lambda figures: (figures["YGC"], figures["FGC"]) == (young, full))
        assert int(young) >= 4 and full == "1" and sizes["CGC"] == "0"
        assert [float(sizes[name]) for name in ("EC", "S0C", "S1C", "OC")] == [8192, 1024, 1024, 22528]
        shares = vm.jstat("-gcutil", until=lambda figures: True)
        assert float(shares["O"]) == pytest.approx(100 * float(sizes["OU"]) / 22528, abs=0.01) != 0


def test_jstat_shows_a_heap_without_generations_as_old():
    with Watched("-XX:GC=semispace", "-Xms32m") as vm:
        vm.order("churn")
        sizes = vm.jstat("-gc", until=lambda figures: figures["FGC"] != "0")
        assert (sizes["EC"], sizes["YGC"], float(sizes["OC"])) == ("-", "0", 16384)


def test_the_tools_themselves_can_run_on_midden(vm):
    on_midden = f"-J-XXaltjvm={LIBRARY}"
    assert " 8192.0 " in output(vm.tool(f"jstat {on_midden} -gc PID"))
    assert "midden version" in output(vm.tool(f"jcmd {on_midden} PID VM.version"))


def test_jstack_shows_frames_and_locks(vm):
    main = re.search(r'^"main" .*?(?=^")', output(vm.tool("jstack -l PID")), re.S | re.M)[0]
    assert "at Watched.main(Watched.java:" in main
    assert re.search(r"Locked ownable synchronizers:\n(\t- .*\n)*\t- <0x\w+> \(a .*ReentrantLock\$NonfairSync\)", main)


def test_jmap_counts_dead_objects_unless_asked_for_the_live(vm):
    vm.command("GC.run")
    vm.order("drop")
    assert re.search(r" 77 +616  Watched\$Dropped", output(vm.tool("jmap -histo PID")))
    live = output(vm.tool("jmap -histo:live PID"))
    assert re.search(r" 1234 +9872  Watched\$Kept", live) and "Dropped" not in live


def test_a_dump_replaces_a_file_only_when_told_to(vm, tmp_path):
    dump = tmp_path / "my heap.hprof"
    assert "Heap dump file created" in output(vm.tool("jmap", f"-dump:live,format=b,file={dump}", str(vm.pid)))
    assert dump.read_bytes().startswith(b"JAVA PROFILE") and dump.stat().st_mode & 0o777 == 0o600
    assert "File exists" in vm.command(f'GC.heap_dump "{dump}"')[1]
    assert "created" in vm.command(f'GC.heap_dump -gz=1 -overwrite "{dump}"')[1]
    assert b"Watched$Kept" in gzip.decompress(dump.read_bytes())


def test_jinfo_sets_a_flag(vm):
    output(vm.tool("jinfo -flag MaxHeapFreeRatio=80 PID"))
    assert output(vm.tool("jinfo -flag MaxHeapFreeRatio PID")) == "-XX:MaxHeapFreeRatio=80"


@pytest.mark.parametrize("line, phrase", [
    ("GC.heap_info", "eden space 8192K"),
    ("GC.finalizer_info", "No instances waiting"),
    ("VM.flags", f"-XX:MaxHeapSize={32 << 20} "),
    ("VM.flags -all", "UseG1GC"),
    ("VM.version", "\nJDK "),
    ("VM.system_properties", "set.later=yes"),
    ("VM.command_line", "java_command: Watched an argument"),
    ("VM.class_hierarchy java.io.Reader -s", "java.lang.Object\n|--java.io.Reader\n|  |--java.io.BufferedReader\n"),
    ("VM.classloader_stats", "<boot class loader>"),
    ("VM.symboltable", "SymbolTable statistics:\nNumber of entries"),
    ("VM.dynlibs", "libappel.so"),
    ("help GC.heap_dump", "Syntax: GC.heap_dump <filename> [-all]"),
])
def test_a_command_answers(vm, line, phrase):
    status, text = vm.command(line)
    assert status == 0 and phrase in text


def test_every_command_that_needs_no_argument_runs(vm):
    names = vm.command("help")[1].split("\n\n")[0].splitlines()[1:]
    names.remove("ManagementAgent.start_local")  # It would open a port.
    assert {name for name in names if vm.command(name)[0] != 0} == {"GC.heap_dump", "VM.log", "VM.set_flag"}


@pytest.mark.parametrize("line, phrase", [
    ("GC.rnu", "did you mean 'GC.run'?"),
    ("GC.run now", "Unknown argument 'now'"),
    ("GC.heap_dump", "'filename' is mandatory"),
    ("GC.heap_dump -gz=10 file", "between 1 and 9"),
    ("Thread.print -l=perhaps", "true or false"),
    ("VM.set_flag MaxHeapSize 1", "cannot be changed"),
    ("VM.log what=gcc", "no tag 'gcc'"),
    ("VM.log what=gc output=/none/log", "/none/log"),
    ("help 'GC.run", "never closed"),
])
def test_a_wrong_command_says_why(vm, line, phrase):
    status, text = vm.command(line)
    assert status != 0 and phrase in text


def test_a_log_can_be_turned_on_and_off(vm, tmp_path):
    vm.command(f"VM.log what=gc output={tmp_path}/log\nGC.run\nVM.log disable\nGC.run")
    assert (tmp_path / "log").read_text().count("Pause Full (Diagnostic Command)") == 1


def test_the_bean_has_the_same_commands():
    with Watched() as vm:
        assert vm.order("vmSetFlag PrintClassHistogram true") == ""
        assert "-XX:+PrintClassHistogram " in vm.order("vmFlags")
        assert "set.later=yes" in vm.order("vmSystemProperties")
        assert vm.order("threadPrint -x").startswith("java.lang.IllegalArgumentException: Unknown argument '-x'")


def test_a_broken_request_is_refused_and_the_next_is_served(vm):
    assert vm.send(b"1\0jcmd").startswith("-1\n")
    assert vm.send(b"9\0jcmd\0help\0\0\0") == "101\n"
    assert vm.send(b"1\0unheard\0\0\0\0").startswith("-1\n")
    assert vm.command("VM.uptime")[0] == 0


def test_a_socket_that_was_removed_is_made_again(vm):
    vm.socket.unlink()
    assert re.search(r"\d s$", output(vm.tool("jcmd PID VM.uptime")))


def test_only_the_owner_may_use_the_files(vm):
    assert [file.stat().st_mode & 0o777 for file in (vm.counters, vm.socket)] == [0o600, 0o600]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a second user")
def test_another_user_gets_no_answer_even_if_the_socket_is_opened_up():
    client = ("import socket, sys; s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1]); s.shutdown(1); "
              "print(len(s.recv(9)))")
    with Watched("-XX:+StartAttachListener") as vm:
        vm.socket.chmod(0o666)
        answers = [subprocess.check_output([sys.executable, "-c", client, vm.socket], user=user, cwd="/")
                   for user in (0, 65534)]
        assert int(answers[0]) > 0 == int(answers[1])


@pytest.mark.parametrize("ending", ["return", "SIGTERM", "SIGSEGV", "exhaust"])
def test_the_files_are_removed_however_it_ends(ending):
    with Watched("-XX:+StartAttachListener", "-XX:+ExitOnOutOfMemoryError") as vm:
        assert vm.counters.exists() and vm.socket.exists()
        if ending.startswith("SIG"):
            vm.send_signal(getattr(signal, ending))
            vm.wait()
        elif ending == "exhaust":
            vm.order("exhaust")
    assert not vm.counters.exists() and not vm.socket.exists()


def test_both_can_be_turned_off():
    with Watched("-XX:+DisableAttachMechanism", "-XX:+StartAttachListener") as vm:
        assert "does not support the attach" in vm.tool("jstack PID").stderr and not vm.socket.exists()
    with Watched("-XX:-UsePerfData", "-Xrs") as vm:
        assert not vm.counters.exists() and vm.command("VM.uptime")[0] == 0


@pytest.mark.skipif(run("unshare", "-rm", "true").returncode != 0, reason="needs a mount namespace")
@pytest.mark.parametrize("preparation, files", [
    ("mkdir hsperfdata_root", 1),
    ("mkdir -m 777 hsperfdata_root", 0),
    ("mkdir elsewhere && ln -s elsewhere hsperfdata_root", 0),
])
def test_a_folder_that_is_not_safe_is_not_used(tmp_path, preparation, files):
    """The VM gets a folder of its own in place of the one that this user's VMs share."""
    subprocess.run(preparation, shell=True, cwd=tmp_path, check=True)
    # What it needs may lie under /tmp, so that is mounted below the new /tmp again.
    kept = {Path(*path.resolve().parts[:3]) for path in (MIDDEN, JDK) if path.resolve().is_relative_to("/tmp")}
    mounts = "".join(f'mkdir "$0/{path.name}" && mount --rbind "{path}" "$0/{path.name}" && ' for path in kept)
    command = ["unshare", "-rm", "sh", "-c", mounts + 'mount --rbind "$0" /tmp && exec "$@"', tmp_path, MIDDEN,
               "-cp", CLASSES, "Watched"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as vm:
        assert vm.stdout.readline() == b"ready\n"
        assert len(list((tmp_path / "hsperfdata_root").iterdir())) == files
