"""Against a real one-node Slurm on loopback, with its own munge key, ports and folders."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from stored import read_csv, wait_for

pytestmark = pytest.mark.long
SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


@pytest.fixture(scope="module")
def cluster():
    daemons = {name: shutil.which(name, path=SEARCH_PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch")}
    if not all(daemons.values()):
        pytest.skip("needs Debian's munge, slurmctld, slurmd and slurm-client")
    address = socket.gethostbyname(socket.gethostname())  # The only single address that Slurm can be told to bind.
    if not address.startswith("127."):
        pytest.skip("the host's name is not on loopback, so the daemons would listen on the network")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # A socket's path must be short.
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        (folder / "slurm.conf").write_text(f"""
            ClusterName=midden
            SlurmctldHost=localhost({address})
            SlurmctldPort={free_port()}
            SlurmdPort={free_port()}
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            SlurmUser={getpass.getuser()}
            SlurmdUser={getpass.getuser()}
            AuthInfo=socket={folder}/munge
            StateSaveLocation={folder}/state
            SlurmdSpoolDir={folder}/spool
            SlurmctldPidFile={folder}/slurmctld.pid
            SlurmdPidFile={folder}/slurmd.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            MailProg=/bin/true
            SchedulerParameters=batch_sched_delay=0,sched_interval=1
            NodeName=node NodeHostname=localhost NodeAddr={address} CPUs=1 RealMemory=500
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU_Memory
            DefMemPerNode=10
            PartitionName=main Nodes=node Default=YES State=UP
            """.replace("    ", ""))
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("SLURM_CONF", str(folder / "slurm.conf"))

        def start(name, *arguments):
            stack.callback(stack.enter_context(subprocess.Popen([daemons[name], *arguments])).terminate)

        start("munged", "--foreground", "--force", f"--socket={folder}/munge", f"--key-file={folder}/key",
              f"--pid-file={folder}/munged.pid", f"--seed-file={folder}/seed")
        wait_for((folder / "munge").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "node")
        wait_for(lambda: output_of("sinfo", "-h", "-o", "%t") == "idle")
        yield


def test_a_study_runs_as_exclusive_arrays(cluster, lab, subject, tmp_path):
    out = tmp_path / "o $(touch hit) '%j\n#SBATCH --hold"
    lab("compare", "--slurm", "--gc", "appel,markcompact", "--heap", "4x", "--runs", 2, "--out", out, "--", *subject,
        "`touch hit`")
    assert [row["status"] for row in read_csv(out / "results.csv")] == ["ok"] * 4
    assert (out / "plots/heap-map.svg").exists() and not list(tmp_path.rglob("hit"))
    tasks = output_of("squeue", "-h", "--states=all", "--array", "-o", "%j %h").splitlines()
    assert sorted(tasks) == ["midden-census NO", "midden-minheap NO", "midden-timed NO", "midden-timed NO",
                             "midden-trial NO"]
    assert output_of("squeue", "-h", "--states=all", "--array", "-O", "tres-alloc:80").count("mem=500M") == 5


def test_a_task_takes_several_rounds_when_they_are_many(cluster, installation, lab, subject, tmp_path):
    with subprocess.Popen([installation.lab, "compare", "--slurm-option=--hold", "--slurm-option=--mem-per-cpu=100",
                           "--gc", "appel", "--heap", "16m", "--runs", "1002", "--out", "out", "--", *subject],
                          cwd=tmp_path, stdin=subprocess.DEVNULL) as held:
        wait_for(lambda: "midden-trial" in output_of("squeue", "-h", "-o", "%j"))
        subprocess.run(["scontrol", "release", output_of("squeue", "-h", "-o", "%F")], check=True)
        wait_for(lambda: "_[0-999]" in output_of("squeue", "-h", "-o", "%i"))
        held.send_signal(signal.SIGTERM)
    wait_for(lambda: not output_of("squeue", "-h"))
    lab("task", "out", "timed", 1)
    assert {path.parent.name for path in tmp_path.rglob("*-timed-*/result.json")} == {"16m-timed-2", "16m-timed-1002"}


def test_an_interrupt_cancels_the_array_and_the_study_resumes(cluster, installation, lab, subject, tmp_path):
    command = ["compare", "--slurm", "--gc", "appel", "--heap", "16m", "--runs", "2", "--no-census", "--out", "out",
               "--", "-Dend=wait", *subject]
    with subprocess.Popen([installation.lab, *command], cwd=tmp_path) as first:
        wait_for((tmp_path / "pid").exists)
        first.send_signal(signal.SIGTERM)
    wait_for(lambda: not output_of("squeue", "-h"))
    assert not list(tmp_path.rglob("result.json"))
    (tmp_path / "go").touch()
    lab(*command)
    assert [row["status"] for row in read_csv(tmp_path / "out/results.csv")] == ["ok"] * 2


def test_rounds_are_added_an_array_at_a_time(cluster, lab, subject, tmp_path):
    lab("compare", "--slurm", "--gc", "appel", "--heap", "16m", "--no-census", "--out", "out", "--", *subject)
    assert [row["run"] for row in read_csv(tmp_path / "out/results.csv")] == list("12345")


def test_a_refusal_by_slurm_is_passed_on(cluster, lab, subject):
    refused = lab("compare", "--slurm-option=--partition=none", "--gc", "appel", "--heap", "16m", "--", *subject,
                  code=1)
    assert "invalid partition" in refused.stderr.lower()
