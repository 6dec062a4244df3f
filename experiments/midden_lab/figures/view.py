"""One program at the focus heap size, as the figures see it."""

from collections.abc import Callable
from dataclasses import replace

from ..analysis.results import Cell, Results
from ..study.model import Program
from .figure import Bar, Style
from .palette import collector_styles


class View:
    def __init__(self, results: Results, program: Program):
        self.styles = collector_styles(results.study.collectors)
        self.cells = [cell for cell in results.at_focus(program) if cell.runs]
        self.midden_cells = [cell for cell in self.cells if cell.collector.is_midden]
        has_window = any(run.trace.windows for cell in self.cells for run in cell.runs)
        self.clock = {"CLOCK": "time in the window (s)" if has_window else "time since the VM started (s)"}

    def labelled(self, cells: list[Cell]) -> list[Style]:
        """Styles whose labels say which of the collectors failed."""
        return [replace(self.styles[cell.collector], label=cell.label) for cell in cells]

    def plain(self, cells: list[Cell]) -> list[Style]:
        return [self.styles[cell.collector] for cell in cells]


def bars_of(cells: list[Cell], bar: Callable[[Cell], Bar]) -> list[Bar]:
    """In place of its bar, a failed collector gets its status."""
    return [bar(cell) if cell.ok else Bar([], cell.status) for cell in cells]
