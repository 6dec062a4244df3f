"""Writes a figure's data and settings beside a copy of the scripts, and has gnuplot draw it.

`gnuplot NAME.gp` in that folder draws it again, so a figure can be restyled for a paper without the lab.
"""

import math
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..errors import LabError, require_room
from .figure import Block, Figure, Value
from .svg import tidied

FORMATS = ("svg", "pdf", "png")
LONGEST_TEXT = 56


def require_gnuplot() -> None:
    if not shutil.which("gnuplot"):
        raise LabError("the plots need gnuplot: sudo apt-get install gnuplot-nox")


def copy_scripts(scripts: Path, folder: Path) -> None:
    for script in scripts.rglob("*.gp"):
        copy = folder / "scripts" / script.relative_to(scripts)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(script, copy)


def draw(figure: Figure, folder: Path, name: str, formats: Sequence[str], for_paper: bool = False) -> None:
    """For a paper, it is as wide as a column, and in greys."""
    drawing = figure.drawing
    with open(folder / f"{name}.dat", "w", encoding="utf-8") as file:
        file.write("# " + "\t".join(map(_one_line, drawing.columns)) + "\n")
        file.write("\n\n".join(_block_text(block, len(drawing.columns)) for block in drawing.blocks))
    settings = [f"# {figure.title}. For another format: gnuplot -e \"FORMAT='pdf'\" {name}.gp",
                f"if (!exists('FORMAT')) {{ FORMAT = '{'pdf' if for_paper else 'svg'}' }}", "set encoding utf8",
                f"NAME = '{name}'", "DATA = NAME . '.dat'", f"PAPER = {int(for_paper)}"]
    for variable, value in (*drawing.variables.items(), *figure.variables.items()):
        if isinstance(value, (str, float, int)):
            settings.append(f"{variable} = {literal(value)}")
        else:
            settings.append(f"array {variable}[{len(value)}] = [{', '.join(map(literal, value))}]")
    settings += ["set loadpath 'scripts'", "load 'layout/functions.gp'", f"load 'scripts/{figure.script}.gp'"]
    (folder / f"{name}.gp").write_text("\n".join(settings) + "\n", encoding="utf-8")
    for extension in formats:
        plotter = subprocess.run(["gnuplot", "--default-settings", "-e", f"FORMAT='{extension}'", f"./{name}.gp"],
                                 cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        require_room(folder)  # gnuplot would not say.
        if plotter.returncode != 0:
            raise LabError(f"gnuplot failed on {folder / name}.gp:\n{plotter.stderr.strip()[-1000:]}")
    if "svg" in formats:
        svg = folder / f"{name}.svg"
        svg.write_bytes(tidied(svg.read_bytes()))


def literal(value: Value) -> str:
    """gnuplot's scanner can lose track of a doubled or escaped quote, so what it could act on is written in octal."""
    if not isinstance(value, str):
        return str(value) if isinstance(value, int) else "NaN" if math.isnan(value) else repr(float(f"{value:.7g}"))
    text = _one_line(value)
    if len(text) > LONGEST_TEXT:
        text = f"{text[:LONGEST_TEXT // 2 - 1]}…{text[-LONGEST_TEXT // 2:]}"
    return '"' + re.sub(r"""["'`@#\\]""", lambda special: f"\\{ord(special[0]):04o}", text) + '"'


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _block_text(block: Block, width: int) -> str:
    """An empty block gets a row of NaN, or gnuplot would not count it."""
    pattern = "\t".join(["%.6g"] * width)
    lines = [(pattern % tuple(row)).replace("nan", "NaN") for row in block.rows.tolist() or [[math.nan] * width]]
    if block.row_names:
        lines = [f"{text}\t# {_one_line(row_name)}" for text, row_name in zip(lines, block.row_names)]
    return "\n".join([f"# {_one_line(block.about)}", *lines, ""])
