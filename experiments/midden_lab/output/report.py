"""Draws the plots and writes report.html, which needs no other file."""

import base64
import os
import shlex
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from ..analysis.answer import Recommendation, recommendations
from ..analysis.findings import findings
from ..analysis.results import Results
from ..analysis.validity import warm_up
from ..analysis.wording import Finding
from ..figures import comparisons, gnuplot, pauses, space, throughput, work
from ..figures.figure import Figure
from ..figures.palette import collector_styles
from ..figures.view import View
from ..installation import Installation
from ..study.model import Program
from ..units import size_text, slug
from . import tables
from .latex import latex
from .spreadsheets import write_spreadsheets
from .summary import Summary

Plots = dict[str, Figure]  # by the name of their files


@dataclass(frozen=True)
class Chapter:
    """The part of the report that is about one program."""

    program: Program
    anchor: str
    recommendations: list[Recommendation]
    findings: list[Finding]
    timings: tables.Table
    details: list[tables.Table]
    sections: dict[str, Plots]


def write_report(installation: Installation, summary: Summary, formats: Sequence[str] = (),
                 for_paper: bool = False) -> Path:
    results, sound = summary.results, summary.programs
    study, folder = results.study, results.store.folder
    write_spreadsheets(results)
    means = [*throughput.against_heap_size(results, sound), *comparisons.figures(results, sound)] if sound[1:] else []
    overview = _named("", [*(throughput.by_program(results) if study.heaps and study.programs[1:] else ()), *means,
                           *space.minimum_heaps(results), *space.ages(results)])
    chapters = [_chapter(summary, program) for program in study.programs if study.heaps]
    plots = overview | {name: figure for chapter in chapters for section in chapter.sections.values()
                        for name, figure in section.items()}
    _draw(installation, plots, folder / "plots", sorted({"svg", *formats}), for_paper=False)
    if for_paper:
        _draw(installation, plots, folder / "paper", sorted({"pdf", *formats}), for_paper=True)
        _write_latex(summary, chapters, folder / "paper")

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True,
                                   undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = templates.get_template("report.html.jinja").render(
        study=study, results=results, summary=summary, overview=overview, chapters=chapters,
        failures=tables.failure_table(results),
        minimum_heaps=tables.minimum_heap_table(results) if study.minimum_heaps else None,
        provenance=_provenance(results),
        colours={collector: f"#{style.colour:06x}" for collector, style in collector_styles(study.collectors).items()},
        image=lambda name: base64.b64encode((folder / "plots" / f"{name}.svg").read_bytes()).decode())
    (folder / "report.html").write_text(page, encoding="utf-8", errors="backslashreplace")
    return folder / "report.html"


def _draw(installation: Installation, plots: Plots, folder: Path, formats: Sequence[str], for_paper: bool) -> None:
    gnuplot.copy_scripts(installation.plots, folder)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda name: gnuplot.draw(plots[name], folder, name, formats, for_paper), plots))


def _write_latex(summary: Summary, chapters: list[Chapter], folder: Path) -> None:
    results = summary.results
    named = {"ranking": summary.ranking,
             "minimum-heaps": tables.minimum_heap_table(results) if results.study.minimum_heaps else None}
    for chapter in chapters:
        prefix = f"{chapter.anchor}." if len(chapters) > 1 else ""
        named |= {f"{prefix}timings": chapter.timings,
                  **{prefix + slug(table.title.partition(",")[0]): table for table in chapter.details}}
    for name, table in named.items():
        if table:
            (folder / f"{name}.tex").write_text(latex(table), encoding="utf-8", errors="backslashreplace")


def _named(prefix: str, figures: Iterable[Figure]) -> Plots:
    return {prefix + (figure.name or figure.script): figure for figure in figures}


def _chapter(summary: Summary, program: Program) -> Chapter:
    results = summary.results
    programs, view = results.study.programs, View(results, program)
    anchor = slug(program.name)
    if [slug(other.name) for other in programs].count(anchor) > 1:
        anchor += f"-{programs.index(program) + 1}"
    prefix = f"{anchor}." if len(programs) > 1 else ""
    sections = {"Throughput": [*throughput.figures(view), *throughput.against_heap_size(results, (program,)),
                               *comparisons.figures(results, (program,)), *comparisons.warm_up(view)],
                "Pauses": list(pauses.figures(view)), "Space": list(space.figures(view)),
                "Work": list(work.figures(view))}
    own = (program,) if program in summary.programs and len(summary.programs) > 1 else ()
    warm_ups = [Finding("Warm-up", text) for vm in results.study.vms if (text := warm_up(results, program, vm)[1])]
    return Chapter(program, anchor, recommendations(results, own), [*findings(results, own), *warm_ups],
                   tables.timing_table(results, program), tables.detail_tables(results, program),
                   {title: _named(prefix, figures) for title, figures in sections.items() if figures})


def _provenance(results: Results) -> dict[str, Any]:
    runs = [run for _, run in results.runs()]
    headers = [run.trace.run for run in runs]
    starts = sorted(run.outcome.started for run in runs)
    facts = {
        "When": [f"{starts[0]} to {starts[-1]}"] if starts else [],
        "Machine": [run.outcome.machine for run in runs],
        "Caches": [", ".join(size_text(size) for size in header["machine"]["cache_bytes"] if size)
                   for header in headers if "machine" in header],
        "midden": [f"{header['version']}, commit {header['commit'] or 'unknown'}"
                   for header in headers if "commit" in header],
        "JDK": [*(header["jdk"] for header in headers if "jdk" in header),
                *([f"in {jdk['path']}"] if (jdk := results.store.record.get("jdk")) else [])],
        "Execution mode": [f"{run.job.collector.vm.partition(' ')[0]}: {run.mode}" for run in runs if run.trace.run],
        "Hardware counters": [f"none: {header['hardware_unavailable']}" for header in headers
                              if "hardware_unavailable" in header],
        "Lines not compared": list(results.study.ignore_lines),
        "midden-lab": [results.store.record["lab"]],
        **{f"Program {program.name}": [shlex.join(program.arguments) + (
            f" (in {program.directory})" if program.directory else ""),
            *([f"input: {results.store.input_path(program)}"] if program.input else []),
            *([f"prepared by: {program.prepare}"] if program.prepare else [])] for program in results.study.programs}}
    examples = {run.job.collector: run for run in reversed(runs) if run.trace.run}
    return {"facts": {name: list(dict.fromkeys(values)) for name, values in facts.items() if values},
            "collectors": [(collector, shlex.join(run.outcome.command), run.trace.run.get("flags", {}))
                           for collector in results.study.collectors if (run := examples.get(collector))],
            "digests": results.store.record["code"]}
