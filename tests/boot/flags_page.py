"""Writes the tables of docs/flags.md from the VM's own help: flags_page.py PATH-OF-MIDDEN."""
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/flags.md"
MARK = "<!-- The rest is written by the build target `flags_page`. -->\n"
FLAG = re.compile(r"^  (-XX:\S+)(?:  \(default (.*)\))?\n +(.*)$", re.M)

Flag = tuple[str, str, str]


def help_sections(midden: str, option: str) -> list[str]:
    return subprocess.check_output([midden, option], text=True).strip().split("\n\n")


def table(heading: list[str], rows: list[list[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def cells(flag: Flag) -> list[str]:
    usage, default, meaning = flag
    return [f"`{usage}`", default, meaning]


def render(midden: str) -> str:
    own = help_sections(midden, "-XX:help")[0]
    users: dict[Flag, list[str]] = {}
    for section in help_sections(midden, "-XX:GC=help")[:-1]:
        for flag in FLAG.findall(section):
            users.setdefault(flag, []).append(section.partition(":")[0])
    return "\n".join([
        PAGE.read_text().partition(MARK)[0] + MARK,
        "## The VM's flags\n",
        table(["Flag", "Default", "Meaning"], [cells(flag) for flag in FLAG.findall(own)]),
        "## The collectors' flags\n",
        table(["Flag", "Default", "Meaning", "Collectors"],
              [[*cells(flag), ", ".join(names)] for flag, names in users.items()]),
    ])


if __name__ == "__main__":
    PAGE.write_text(render(sys.argv[1]))
