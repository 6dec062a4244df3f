"""Where the VM, the JDK and the lab's own files are. The build folder has the shape of an installation."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

SUPPORTED_JDKS = ("17", "21", "25")


@dataclass(frozen=True)
class Installation:
    prefix: Path
    jdk: Path
    version: str

    @property
    def midden(self) -> Path:
        return self.prefix / "bin/midden"

    @property
    def lab(self) -> Path:
        return self.prefix / "bin/midden-lab"

    @property
    def libjvm(self) -> Path:
        return self.prefix / "lib/midden/libjvm.so"

    @property
    def marks_jar(self) -> Path:
        return self.prefix / "share/midden/marks.jar"

    @property
    def lessons(self) -> Path:
        return self.prefix / "share/midden/lessons"

    @property
    def lessons_jar(self) -> Path:
        return self.prefix / "share/midden/lessons.jar"

    @property
    def plots(self) -> Path:
        return self.prefix / "share/midden/plots"

    @property
    def workloads(self) -> Path:
        return self.prefix / "share/midden/workloads"

    @property
    def environment(self) -> dict[str, str]:
        """For every run, so that midden has the class library of the JDK whose `java` runs HotSpot's rows."""
        inherited = {name: value for name, value in os.environ.items() if name != "JDK_ALTERNATE_VM"}
        return inherited | {"MIDDEN_JDK": str(self.jdk)}  # JDK_ALTERNATE_VM would put another VM behind that `java`.

    def jdk_version(self) -> str:
        return _java_version(self.jdk)

    def modules(self) -> dict[str, Path]:
        paths = sorted((self.prefix / "lib/midden/collectors").glob("*.so"))
        return {module_name(path): path for path in paths}

    def studies(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted((self.prefix / "share/midden/studies").glob("*.toml"))}


def choose_jdk(built_with: Path) -> Path:
    """As midden chooses: MIDDEN_JDK, else a supported JAVA_HOME, the one it was built against, or the system's."""
    if chosen := os.environ.get("MIDDEN_JDK"):
        return Path(chosen).absolute()
    candidates = [Path(os.environ.get("JAVA_HOME") or built_with).absolute(), built_with,
                  *(Path(f"/usr/lib/jvm/java-{release}-openjdk-amd64") for release in SUPPORTED_JDKS)]
    return next((jdk for jdk in candidates if re.split(r"\D", _java_version(jdk))[0] in SUPPORTED_JDKS), built_with)


def _java_version(jdk: Path) -> str:
    release = jdk / "release"
    found = release.is_file() and re.search(r'^JAVA_VERSION="(.*)"', release.read_text(errors="replace"), re.M)
    return found[1] if found else ""


def module_name(path: Path) -> str:
    return path.stem.removeprefix("lib")
