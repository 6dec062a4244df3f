"""A figure is a script in plots/, its variables and its blocks of data. These build the three layouts' data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

from ..analysis.statistics import Estimate
from ..events import Array

Value = str | float
Variables = Mapping[str, Value | Sequence[Value]]


@dataclass(frozen=True)
class Style:
    label: str
    colour: int
    point: int = 7  # gnuplot's point type
    dash: int = 1


@dataclass(frozen=True)
class Block:
    about: str
    rows: Array
    row_names: Sequence[str] = ()


@dataclass(frozen=True)
class Drawing:
    variables: Variables
    columns: Sequence[str]
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Figure:
    script: str
    title: str
    how_to_read: str
    drawing: Drawing
    variables: Variables = field(default_factory=dict)  # beyond the layout's own
    name: str = ""  # of its files, if not the script's


@dataclass(frozen=True)
class Bar:
    segments: Sequence[float]  # empty where there is nothing to draw
    note: str
    interval: tuple[float, float] | None = None  # of the sum of the segments


def table(*columns: npt.ArrayLike) -> Array:
    return np.column_stack([np.asarray(column, dtype=float) for column in columns])


def line(x: npt.ArrayLike, y: npt.ArrayLike) -> Array:
    unknown = np.full(np.shape(x), math.nan)
    return table(x, y, unknown, unknown)


def line_with_intervals(x: Sequence[float], estimates: Sequence[Estimate]) -> Array:
    means, margins = np.array([each.mean for each in estimates]), np.array([each.margin for each in estimates])
    return table(x, means, means - margins, means + margins)


def curves(panels: Mapping[str, Sequence[Array]], styles: Sequence[Style], x_name: str, y_name: str,
           failures: Sequence[tuple[int, float]] = ()) -> Drawing:
    """Each panel has a line for each style. A failure is a style's index and an x, and is marked in every panel."""
    lines = [rows for panel in panels.values() for rows in panel]
    last_values = [next((y for y in rows[::-1, 1] if not math.isnan(y)), -math.inf) for rows in lines[:len(styles)]]
    return Drawing({
        **_frame(list(panels), styles), **_extent(lines, [1]), "ROWS": [len(rows) for rows in lines],
        **{f"PANEL_{name}": [_extent(panel, [1])[name] for panel in panels.values()]
           for name in ("TOP", "LEAST_POSITIVE")},
        "HIGHEST_FIRST": (np.argsort(-np.array(last_values), kind="stable") + 1).tolist(),
        "FAILURES": len(failures),
        **dict(zip(("FAILED_SERIES", "FAILED_X"), zip(*((series + 1, x) for series, x in failures))))},
        [x_name, y_name, "interval low", "interval high"],
        [Block(f"{title}: {style.label}" if title else style.label, rows)
         for title, panel in panels.items() for style, rows in zip(styles, panel)])


def bars(panels: Mapping[str, Sequence[Bar]], rows: Sequence[Style], segments: Sequence[Style]) -> Drawing:
    """Each panel has a bar for each row."""
    blocks, ends = [], []
    for title, panel in panels.items():
        totals = np.array([sum(bar.segments) for bar in panel])
        lows, highs = np.array([bar.interval or (math.nan, math.nan) for bar in panel]).T
        parts = [[*bar.segments, *[math.nan] * (len(segments) - len(bar.segments))] for bar in panel]
        blocks.append(Block(title, table(lows, highs, parts), [row.label for row in rows]))
        # A wide interval may run off the scale rather than squeeze every bar.
        ends.append(np.minimum(np.fmax(totals, highs), 1.25 * totals.max()))
    return Drawing({
        **_frame(list(panels), segments), "ROW": [row.label for row in rows],
        "ROW_COLOUR": [row.colour for row in rows], "NOTE": [bar.note for panel in panels.values() for bar in panel],
        "NOTE_AT": np.concatenate(ends).tolist(), "PANEL_TOP": [_top([each]) for each in ends], "TOP": _top(ends)},
        ["interval low", "interval high", *(segment.label for segment in segments)], blocks)


def multiples(panels: Sequence[Style], blocks: Sequence[Block], columns: Sequence[str],
              legend: Sequence[Style] = (), **extent: float) -> Drawing:
    """A panel for each collector. The extent is that of the data, but for what `extent` says."""
    return Drawing({**_frame([panel.label for panel in panels], legend or panels),
                    "PANEL_COLOUR": [panel.colour for panel in panels],
                    **_extent([block.rows for block in blocks], list(range(1, len(columns)))), **extent},
                   columns, blocks)


def extremes(x: Array, y: Array, bins: int, keep_lowest: bool = True) -> npt.NDArray[np.intp]:
    """The indices of the points that show at a resolution of `bins` along an ascending x: the outermost in each."""
    if len(x) <= 2 * bins:
        return np.arange(len(x))
    edges = np.unique(np.append(np.searchsorted(x, np.linspace(x[0], x[-1], bins, endpoint=False)), len(x)))
    pickers = (np.argmax, np.argmin) if keep_lowest else (np.argmax,)
    return np.array(sorted({low + pick(y[low:high]) for low, high in zip(edges, edges[1:]) for pick in pickers}))


def _frame(titles: Sequence[str], styles: Sequence[Style]) -> Variables:
    return {"PANEL": titles, "SERIES": [style.label for style in styles], "COLOUR": [style.colour for style in styles],
            "POINT": [style.point for style in styles], "DASH": [style.dash for style in styles]}


def _extent(tables: Sequence[Array], y_columns: list[int]) -> dict[str, float]:
    x, y = (np.concatenate([rows[:, columns].ravel() for rows in tables]) for columns in ([0], y_columns))
    return {"LEFT": float(x[np.isfinite(x)].min(initial=_top([x]))), "RIGHT": _top([x]), "TOP": _top([y]),
            "LEAST_POSITIVE": float(y[y > 0].min(initial=_top([y])))}


def _top(arrays: Sequence[Array]) -> float:
    """The greatest value; 1 if none is positive, so that an axis always has a length."""
    values = np.concatenate(arrays)
    return float(values[np.isfinite(values)].max(initial=0)) or 1.0
