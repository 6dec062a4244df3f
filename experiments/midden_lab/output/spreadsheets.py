"""results.csv has a row for each run, and summary.csv one for each configuration."""

import csv
import math
from pathlib import Path

from ..analysis.results import OVERHEADS, Cell, Results
from ..events import BYTE_CLASSES
from ..running.store import OK, TIMED

Fields = dict[str, str | float]
RATIOS = ("wall_ns", "program_cpu_ns", "stopped_ns", "stopped_max_ns")  # to the baseline


def write_spreadsheets(results: Results) -> None:
    folder, study = results.store.folder, results.study
    if study.heaps:
        write_csv(folder / "results.csv", [
            {**_configuration(cell), "run": run.job.number, "status": run.status, "detail": run.detail,
             **(run.metrics if run.status == OK else {}), "started": run.outcome.started,
             "machine": run.outcome.machine, "commit": run.trace.run.get("commit", ""),
             "jdk": run.trace.run.get("jdk", ""), "mode": run.mode, "folder": str(run.folder.relative_to(folder))}
            for cell, run in results.runs() if run.job.kind == TIMED])
        write_csv(folder / "summary.csv", [_summary(results, cell) for cell in results.cells.values()])
    searches: list[Fields] = [
        {"program": program.name, "collector": collector.label, "minimum_heap_bytes": search["bytes"] or math.nan,
         "detail": search["reason"]}
        for program in study.programs for collector in study.collectors_that_run
        if (search := results.store.minimum_heap(program, collector))]
    if searches:
        write_csv(folder / "minimum-heaps.csv", searches)


def cell_text(value: str | float) -> str:
    if isinstance(value, str):  # A spreadsheet would take these for the start of a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if not math.isfinite(value):
        return ""
    return str(round(value)) if value % 1 == 0 or abs(value) >= 1e5 else f"{value:.6g}"


def _configuration(cell: Cell) -> Fields:
    return {"program": cell.program.name, "collector": cell.collector.label, "vm": cell.collector.vm,
            "flags": " ".join(cell.collector.flags), "heap": cell.heap, "heap_bytes": cell.heap_bytes}


def _summary(results: Results, cell: Cell) -> Fields:
    fields: Fields = {**_configuration(cell), "status": cell.status, "runs": len(cell.runs)}
    for metric in (*OVERHEADS, *cell.runs[0].metrics) if cell.ok else ():
        estimate = results.estimate(cell, metric)
        fields |= {metric: estimate.mean, f"{metric}_ci95": estimate.margin}
    if baseline := results.study.baseline_collector:
        for metric in RATIOS:
            ratio = cell.ratio(results.cells[cell.program, baseline, cell.heap], metric)
            name = f"{metric.removesuffix('_ns')}_ratio"
            fields |= {name: ratio.value, f"{name}_low": ratio.low, f"{name}_high": ratio.high}
    if cell.censuses(after_collection=True):
        fields |= {f"after_gc_{name}_bytes": mean for name, mean in zip(BYTE_CLASSES, cell.mean_bytes(True).tolist())}
        fields["after_gc_fragmentation"] = cell.mean_fragmentation()
    return fields


def write_csv(path: Path, rows: list[Fields]) -> None:
    names = list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))
    with open(path, "w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        csv.writer(file).writerows([names, *([cell_text(row.get(name, "")) for name in names] for row in rows)])
