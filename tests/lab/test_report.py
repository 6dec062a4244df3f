"""What the lab concludes from stored runs with known contents."""

import base64
import json
import re
import resource
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from stored import MIB, MS, RUN, add_census_run, add_run, add_runs, end, new_store, pause, read_csv, write_events

from midden_lab.analysis.findings import findings
from midden_lab.analysis.ranking import ranking
from midden_lab.analysis.results import Results
from midden_lab.figures.palette import collector_styles
from midden_lab.study.model import HOTSPOT_COMPILED, MIDDEN, Collector

SERIAL = Collector("HotSpot serial (compiled)", HOTSPOT_COMPILED, "serial")


def said(results):
    return {finding.topic: finding.text for finding in findings(results, results.study.programs)}


def statuses(store):
    return [cell.status for cell in Results(store).cells.values()]


def test_a_difference_within_the_noise_is_called_that(tmp_path):
    store = new_store(tmp_path, ["a", "b", "c"], runs=3)
    for row, times in enumerate([(205, 200, 195), (95, 100, 105), (98, 99, 106)]):
        for number, time in enumerate(times, 1):
            add_run(store, row, time, number=number)
    results = Results(store)
    places = ranking(results, store.study.programs)
    assert [(place.collector.label, place.rank, place.is_shared) for place in places] == [
        ("b", 1, True), ("c", 1, True), ("a", 3, False)]
    assert said(results)["Total time"] == ("b has the least, 100 ms, though c is within the noise of it. "
                                           "a has the most, 200 ms: 2.00 times that (1.66 to 2.41).")
    assert "none is clearly ahead" in said(results)["Time in pauses and stalls"]


def test_overhead_does_not_pool_another_vm(tmp_path):
    store = new_store(tmp_path, ["a", "b", SERIAL])
    for row, (total, pauses) in enumerate([(108.33, 4.46), (218.72, 0.03), (20, 10)]):
        add_run(store, row, total, pauses)
    results = Results(store)
    assert [round(results.estimate(cell, "overhead_wall").mean, 3) for cell in results.cells.values()] == [
        1.043, 2.106, 2]


def test_a_collector_that_fails_one_program_is_shown_without_a_mean(tmp_path, lab):
    store = new_store(tmp_path / "out", ["a", "b"], programs=("one", "two"))
    add_run(store, 0, 1000), add_run(store, 0, 4000, program=1)
    add_run(store, 1, 10), add_run(store, 1, 10, program=1, status="out of memory")
    printed = lab("report", "out").stdout
    assert re.search(r"1 +a +2.00 ", printed) and re.search(r"– +b +out of memory on two", printed)


@pytest.mark.parametrize("collectors, outputs, expected", [
    ("abc", "xxy", ["ok", "ok", "wrong output"]),
    ("ab", "xy", ["wrong output", "wrong output"]),
    (["a", SERIAL], "xy", ["wrong output", "ok"])])
def test_the_odd_output_is_the_wrong_one(tmp_path, collectors, outputs, expected):
    store = new_store(tmp_path, collectors)
    for row, output in enumerate(outputs):
        add_run(store, row, 100, output=output)
    assert statuses(store) == expected


def test_runs_that_swallowed_an_out_of_memory_error_do_not_outvote_one_that_did_not(tmp_path):
    store = new_store(tmp_path, "abc")
    add_run(store, 0, 100, output="whole")
    for row in (1, 2):
        add_run(store, row, 100, output="cut short", out_of_memory_errors=1)
    assert statuses(store) == ["ok", "out of memory", "out of memory"]


def test_a_collector_keeps_its_colour_and_no_two_rows_look_alike():
    cms, variant, outsider = (Collector("cms", MIDDEN, "cms"), Collector("cms 2", MIDDEN, "cms", ("-Dx",)),
                              Collector("mine", MIDDEN, "/libmine.so"))
    styles = collector_styles([variant, outsider, cms, SERIAL])
    assert styles[cms].colour == styles[variant].colour == collector_styles([cms])[cms].colour
    assert len({(style.colour, style.dash) for style in styles.values()}) == 4


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.sources = set(), "", []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def image_texts(self):
        images = [ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))
                  for source in self.sources if source.startswith("data:")]
        return [" ".join(image.itertext()) for image in images]


def test_every_plot_is_drawn_and_names_stay_text(tmp_path, lab):
    names = ["=1+`touch hit`'\"", "'<script>&amp; @NAME_{x}^2 #\\", "$(touch hit);%s\n!touch hit"]
    rows = [Collector(name, MIDDEN, name, swept=(name, name)) for name in names]
    store = new_store(tmp_path / "o`touch hit` '\"%", rows, programs=names[1:2], title=names[1], heaps=("4m", "8m"),
                      census=True, minimum_heaps=True, sweep=names[0], baseline=names[1])
    marks = [{"type": "mark", "name": name, "time_ns": 0, "cpu_ns": 0, "pauses": 0} for name in ["begin", "end"] * 2]
    marks[-1] = end([], 100 * MS, type="mark", name="end", counters={names[1]: 77}, cpu_ns=100 * MS)
    for row, collector in enumerate(store.study.collectors):
        for heap in (4 * MIB, 8 * MIB):
            job = add_run(store, row, 100, heap=heap, records=[
                *marks, pause(50 * MS, MS, phases=[{"name": names[0], "duration_ns": MS}]),
                {"type": "ages", "bytes_by_age": [MIB, MIB // 2]}, {"type": "mine", "time_ns": 5, "lines": 3}])
            (store.run_folder(job) / "latency.txt").write_text("1000\n9000\n")
            add_census_run(store, row, heap=heap)
        store.save_minimum_heap(store.study.programs[0], collector, 3 * MIB, "")
    lab("report", store.folder, "--paper")

    drawn = {re.search(r"scripts/(.*\.gp)", path.read_text())[1] for path in (store.folder / "plots").glob("*.gp")}
    assert drawn | {"survival.gp"} == {path.name for path in (store.folder / "plots/scripts").glob("*.gp")}
    assert all(path.with_suffix(".dat").exists() for path in (store.folder / "plots").glob("*.svg"))
    page = Page(store.folder / "report.html")
    assert "script" not in page.tags and all(name in page.text for name in names)
    assert all(source.startswith(("data:", "#")) for source in page.sources)
    assert all(name.replace("\n", " ") in text for text in page.image_texts() for name in names)
    assert any("mine: lines" in text for text in page.image_texts())
    assert "25% of its heap after a collection, above all Ring" in page.text and "abc123" in page.text
    rows = read_csv(store.folder / "results.csv")
    assert [row["collector"] for row in rows[:3]] == [f"'{names[0]}", *names[1:]]
    assert (rows[0]["pause_ns"], rows[0]["latency_max_ns"], rows[0][f"counter:{names[1]}"]) == (
        "11000000", "9000", "77")
    assert not list(tmp_path.rglob("hit"))
    assert r"'\textless{}script\textgreater{}\&amp; @NAME\_\{x\}\textasciicircum{}2 \#\textbackslash{} &" in (
        store.folder / "paper/ranking.tex").read_text()
    assert {path.stem for path in (store.folder / "paper").glob("*.pdf")} == {
        path.stem for path in (store.folder / "plots").glob("*.svg")}


def test_plots_come_as_pdf_and_png_on_request(tmp_path, lab):
    add_run(new_store(tmp_path / "out", ["a"]), 0, 100)
    lab("report", "out", "--format", "PDF,png")
    assert (tmp_path / "out/plots/pauses.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "out/plots/pauses.png").read_bytes().startswith(b"\x89PNG")


def test_a_figure_for_a_paper_is_a_column_wide_and_grey(tmp_path, lab):
    store = new_store(tmp_path / "out", ["appel", "cms"])
    add_run(store, 0, 100), add_run(store, 1, 200)
    lab("report", "out", "--paper", "--format", "svg")
    figures = [path.read_text() for path in (tmp_path / "out/paper").glob("*.svg")]
    colours = {tuple(map(int, rgb)) for text in figures for rgb in re.findall(r"rgb\( *(\d+), *(\d+), *(\d+)\)", text)}
    assert len(colours) > 3 and all(len(set(rgb)) == 1 for rgb in colours)
    assert all('viewBox="0 0 400 ' in text for text in figures)


def test_a_whisker_that_is_cut_off_has_an_arrow_and_no_cap(tmp_path, lab):
    def whisker_ends(name, times_ms):
        add_runs(new_store(tmp_path / name, ["a"], runs=2), 0, times_ms)
        lab("report", name)
        lines = subprocess.run(["gnuplot", "-e", "set table '/dev/stdout'", "time-split.gp"], text=True, check=True,
                               cwd=tmp_path / name / "plots", capture_output=True).stdout.splitlines()
        return sum(line.split()[2:] == ["0", "0.32", "i"] for line in lines)

    assert (whisker_ends("narrow", (100, 101)), whisker_ends("wide", (100, 150))) == (4, 0)


def test_results_of_format_1_open_whole(tmp_path, lab):
    """The archive is the output folder of release 0.1.0, less its plots and with shorter paths."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.tar.xz"), tmp_path)
    released = {name: read_csv(tmp_path / name) for name in ("results.csv", "summary.csv")}
    assert "semispace: out of memory at 10 MiB" in lab("report", ".").stdout
    for name, rows in released.items():
        now = read_csv(tmp_path / name)
        assert [{column: row[column] for column in rows[0]} for row in now] == rows
    assert (tmp_path / "plots/heap-map.svg").exists()
    lab("export", next(tmp_path.glob("runs/*/2-appel/48m-census-1")))


def test_an_event_file_cut_short_stops_the_report(tmp_path, lab):
    store = new_store(tmp_path / "out", ["a"])
    write_events(store.events_path(add_run(store, 0, 100)), [RUN])
    assert "events.jsonl is missing or cut short" in lab("report", "out", code=1).stderr


@pytest.mark.long
def test_a_million_pauses_make_a_small_report_that_shows_the_longest(tmp_path, lab):
    store = new_store(tmp_path / "out", ["a"])
    line = json.dumps(pause(111, 4000), separators=(",", ":")).replace(":111,", ":%d,") + "\n"
    with open(store.events_path(add_run(store, 0, 11_000)), "w") as file:
        file.write(json.dumps(RUN) + "\n")
        file.writelines(line % (10_000 * n) for n in range(999_999))
        file.write(f"{json.dumps(pause(10_000 * MS, 77 * MS))}\n{json.dumps(end([], 11_000 * MS, pauses=10 ** 6))}\n")
    lab("report", "out")
    assert read_csv(store.folder / "results.csv")[0]["pause_max_ns"] == str(77 * MS)
    assert "10\t77\n" in (store.folder / "plots/pause-timeline.dat").read_text()
    assert (store.folder / "report.html").stat().st_size < MIB
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 1 << 20  # KiB: the events are not all held at once.
    shutil.rmtree(store.folder)
