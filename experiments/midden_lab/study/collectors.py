"""Collectors as users name them: `appel`, `./libmine.so`, `hotspot:g1`, each with optional flags."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import LabError, unknown
from ..installation import Installation, module_name
from .java_arguments import refuse_lab_flags, split
from .model import HOTSPOT_COMPILED, HOTSPOT_INTERPRETED, MIDDEN, MIDDEN_INTERPRETED, Collector

REFERENCE = "markcompact"
HOTSPOT_FLAGS = {
    "serial": ["-XX:+UseSerialGC"],
    "parallel": ["-XX:+UseParallelGC"],
    "g1": ["-XX:+UseG1GC"],
    "z": ["-XX:+UseZGC"],
    "shenandoah": ["-XX:+UseShenandoahGC"],
}
HOTSPOT_NAMES = [f"{vm}:{name}" for vm in ("hotspot", "hotspot-int") for name in HOTSPOT_FLAGS]
POLICY_FLAG = re.compile(r"(-XX:\w+=)(.+\.so)")


class CollectorReader:
    def __init__(self, installation: Installation, directory: Path, common_flags: Sequence[str] = ()):
        """Module paths are relative to `directory`. `common_flags` go to every collector, and into no label."""
        self.modules = installation.modules()
        self.directory = directory
        self.common_flags = tuple(common_flags)

    def read_all(self, texts: Iterable[str]) -> list[Collector]:
        return [collector for text in texts for collector in self.read(text)]

    def read(self, text: str, flags: Sequence[str] = (), label: str | None = None) -> list[Collector]:
        """One collector, or for `all` every installed one that collects."""
        name, *own_flags = [text] if os.path.isfile(self.directory / text) else split_words(text) or [""]
        names = [each for each in self.modules if each != "epsilon"] if name.lower() == "all" else [name]
        return [self._collector(each, (*own_flags, *flags), label) for each in names]

    def reference(self) -> Collector:
        if "-Xint" in self.common_flags:
            return Collector(REFERENCE, MIDDEN_INTERPRETED, REFERENCE, ("-Xint",))
        return Collector(REFERENCE, MIDDEN, REFERENCE)

    def _collector(self, name: str, own_flags: tuple[str, ...], label: str | None) -> Collector:
        flags = tuple(self.anchored(flag) for flag in self.common_flags + own_flags)
        check_flags(flags)
        details = [flag.removeprefix("-XX:") for flag in own_flags if flag != "-Xint"]
        vm = MIDDEN_INTERPRETED if "-Xint" in flags else MIDDEN
        mode = ["(interpreted)"] if "-Xint" in own_flags else []
        if "/" in name or name.endswith(".so"):
            path = self._library("collector module", name)
            short = path.name if module_name(path) in self.modules else module_name(path)
            return Collector(label or " ".join([short, *details, *mode]), vm, str(path), flags)
        if name.lower() in self.modules:
            return Collector(label or " ".join([name.lower(), *details, *mode]), vm, name.lower(), flags)
        if name.lower() not in HOTSPOT_NAMES:
            raise unknown("collector", name, [*self.modules, *HOTSPOT_NAMES])
        family, short = name.lower().split(":")
        interpreted = family == "hotspot-int" or "-Xint" in flags
        label = f"{label or ' '.join(['HotSpot', short, *details])} ({'interpreted' if interpreted else 'compiled'})"
        return Collector(label, HOTSPOT_INTERPRETED if interpreted else HOTSPOT_COMPILED, short, flags)

    def anchored(self, flag: str) -> str:
        """With the whole path of any policy, because a workload runs in another folder."""
        policy = POLICY_FLAG.fullmatch(flag)
        return f"{policy[1]}{self._library('policy', policy[2])}" if policy else flag

    def _library(self, kind: str, name: str) -> Path:
        path = Path(os.path.abspath(self.directory / os.path.expanduser(name)))
        if not path.is_file():
            raise LabError(f"there is no {kind} at {path}")
        return path


def told_apart(collectors: Sequence[Collector]) -> tuple[Collector, ...]:
    """Two builds of a module have one name, so each is labelled with the folders in which their paths differ."""
    def labelled(collector: Collector) -> Collector:
        paths = {Path(other.name) for other in collectors if other.label == collector.label}
        if len(paths) < 2 or not all(path.is_absolute() for path in paths):
            return collector
        shared = set.intersection(*(set(path.parent.parts) for path in paths))
        folders = {path: "/".join(part for part in path.parent.parts if part not in shared) or "." for path in paths}
        own = Path(collector.name)
        return replace(collector, label=f"{collector.label} ({folders[own] if _all_differ(folders.values()) else own})")

    return tuple(labelled(collector) for collector in collectors)


def _all_differ(texts: Iterable[str]) -> bool:
    return max(Counter(texts).values()) == 1


def split_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise LabError(f"cannot split '{text}' into words: {str(error).lower()}") from None


def check_flags(flags: Sequence[str]) -> None:
    refuse_lab_flags(flags)
    if (word := split(flags)[1]) is not None:
        raise LabError(f"'{word}' is not a flag; write flags like -XX:SurvivorRatio=4, and commas between collectors")


def launcher(installation: Installation, collector: Collector) -> list[str]:
    """The command that starts this collector's VM, up to the heap size."""
    return [str(installation.midden if collector.is_midden else installation.jdk / "bin/java"),
            *launcher_flags(collector)]


def launcher_flags(collector: Collector) -> list[str]:
    if collector.is_midden:
        return [f"-XX:GC={collector.name}", *collector.flags]
    mode = ["-Xint"] if collector.vm == HOTSPOT_INTERPRETED and "-Xint" not in collector.flags else []
    return [*mode, *HOTSPOT_FLAGS[collector.name], *collector.flags]


def code_files(installation: Installation, collector: Collector) -> list[Path]:
    """The files whose change makes it another collector."""
    if not collector.is_midden:
        return [installation.jdk / "release"]
    return [installation.jdk / "release", installation.libjvm,
            installation.modules().get(collector.name, Path(collector.name)),
            *(Path(policy[2]) for flag in collector.flags if (policy := POLICY_FLAG.fullmatch(flag)))]
