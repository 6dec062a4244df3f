"""Generates Java programs, and compares what they print on midden, in each of many modes, with what HotSpot prints.

    fuzz.py BUILD_FOLDER WORK_FOLDER FIRST_SEED COUNT [MODE...]

The work folder keeps the sources and classes. To study a failure, run the command that is printed with -Dtrace=true,
with and without -Xint, and compare; -XX:CIStart and -XX:CIStop find the compilation that is at fault.
"""

import itertools
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from generator.program import source_of

HERE = Path(__file__).resolve().parent
# Tests are called 48 times in each phase, so these compile them on the profile of the first.
EARLY = "-Xbatch -XX:RetranslateThreshold=4 -XX:CompileThreshold=24 -XX:+VerifyIR"
MODES = {
    "interpreted": "-Xint",
    "default": "",
    "early": EARLY,
    "background": "-XX:RetranslateThreshold=2 -XX:CompileThreshold=10",
    "at-once": "-Xbatch -XX:RetranslateThreshold=1 -XX:CompileThreshold=2 -XX:+VerifyIR",
    "unprofiled": "-Xcomp -XX:+VerifyIR",
    "deoptimizing": f"{EARLY} -XX:+DeoptimizeALot",
    "random-profiles": f"{EARLY} -XX:CompilerStressSeed={{seed}}",
    "few-registers": f"{EARLY} -XX:CompilerRegisters=6",
    "narrow-vectors": f"{EARLY} -XX:UseAVX=2 -XX:CompilerStressSeed={{seed}}",
    "only-unrolling": f"{EARLY} -XX:UseAVX=0 -XX:LoopUnrollLimit=200",
    "not-inlining": f"{EARLY} -XX:-Inline",
    "everything": f"{EARLY} -XX:CompilerStressSeed={{seed}} -XX:CompilerRegisters=7 -XX:+DeoptimizeALot",
    # GCStress turns inline allocation off, which a tiny young generation does not.
    "stressed-heap": f"{EARLY} -XX:GCStress=1999 -XX:CompilerStressSeed={{seed}}",
    "tiny-heap": f"{EARLY} -Xmx16m -Xmn256k -XX:+VerifyGC",
}


class Batch:
    """Programs of consecutive seeds, which share one run of javac and one VM."""

    def __init__(self, build, folder, first_seed, count):
        self.build, self.folder = Path(build), Path(folder, f"{first_seed}+{count}")
        self.seeds = range(first_seed, first_seed + count)
        answers = self.folder / "expected"
        if not answers.exists():
            answers.write_text(self.ask_hotspot())
        self.expected = answers.read_text().splitlines()

    def ask_hotspot(self):
        tools = Path(os.environ.get("MIDDEN_JDK") or
                     re.findall(r"^MIDDEN_JDK:\w+=(.*)", (self.build / "CMakeCache.txt").read_text(), re.M)[0], "bin")
        self.folder.mkdir(parents=True, exist_ok=True)
        sources = [self.folder / f"Program{seed}.java" for seed in self.seeds]
        for seed, source in zip(self.seeds, sources):
            source.write_text(source_of(seed))
        subprocess.run([tools / "javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-Xlint:none",
                        "-proc:none", "-XDignore.symbol.file", "-d", self.folder, *HERE.glob("harness/*.java"),
                        *sources], check=True)
        return subprocess.check_output([tools / "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                                        *self.arguments(self.seeds)], text=True)

    def arguments(self, seeds):
        return ["-cp", str(self.folder), "Fuzz", str(seeds.start), str(len(seeds))]

    def failures(self, flags):
        """A line for each seed that gives a wrong answer or ends the VM."""
        vm = [str(self.build / "bin/midden"), "-Xmx64m", *flags.format(seed=self.seeds.start + 1).split()]
        seeds = self.seeds
        while seeds:
            command = vm + self.arguments(seeds)
            done = subprocess.run(["timeout", str(30 + 3 * len(seeds)), *command], cwd=self.folder,
                                  capture_output=True, text=True, errors="replace")
            lines = done.stdout.split("\n")[:-1]
            for seed, line in zip(seeds, lines):
                if line != (expected := self.expected[seed - self.seeds.start]):
                    tests = [i for i, (a, b) in enumerate(zip(line.split()[1:], expected.split()[1:])) if a != b]
                    yield f"seed {seed} is wrong in tests {tests}: {shlex.join(command)}"
            seeds = seeds[len(lines):]
            if seeds or done.returncode != 0:
                complaint = "\n".join(done.stderr.splitlines()[:8])
                yield f"seed {seeds.start} ends with status {done.returncode}: {shlex.join(command)}\n{complaint}"
                seeds = seeds[1:]


def main(build, folder, first_seed, count, *modes):
    batch = Batch(Path(build).resolve(), Path(folder).resolve(), int(first_seed), int(count))
    failed = False
    for mode in modes or MODES:
        for failure in itertools.islice(batch.failures(MODES.get(mode, mode)), 5):
            print(f"{mode}: {failure}", flush=True)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 4 else __doc__)
