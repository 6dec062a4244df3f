"""The page: one file that holds its data, its style and its code, and may fetch nothing."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2

from .recording import Record, Recording
from .replay import Replay
from .scenes import build_scenes

FOLDER = Path(__file__).parent / "page"
SCRIPTS = ("dom.js", "picture.js", "places.js", "heap.js", "inspector.js", "controls.js")
LISTED_CLASSES = 4


def run_data(label: str, recording: Recording, remarks: list[str]) -> Record:
    replay = Replay(recording)
    scenes = build_scenes(replay)
    objects = {each: about | {"name": replay.names.name(each), "lines": replay.names.lines(each)}
               for each, about in replay.names.about.items()}
    return {"label": label, "notes": remarks, "objects": objects, "roots": replay.roots.table, "scenes": scenes,
            "steps": replay.steps}


def notes(recording: Recording) -> list[str]:
    """What was left out, and how to see it."""
    if recording.end is None:
        return ["The VM did not end in order, so the recording stops at the last pause."]
    found = []
    if left_out := Counter[str](recording.end["left_out"]).most_common():
        classes = [f"{count:,} of {name}" for name, count in left_out[:LISTED_CLASSES]]
        classes += ["and others"] * (len(left_out) > LISTED_CLASSES)
        found.append(f"{sum(count for _, count in left_out):,} objects were allocated while the picture was full "
                     f"({', '.join(classes)}). Choose fewer with --classes, or draw more with --objects.")
    if limit := recording.end["limit"]:
        shown = [view["pause"] for view in recording.views if view["kind"] == "after"]
        found.append(f"The recording stopped at its limit of {limit}, with {len(shown):,} of the run's "
                     f"{recording.end['pauses']:,} pauses shown. Raise --{limit}, choose fewer --classes, or start "
                     f"later with --from{f' {shown[-1] + 1}' if shown else ''}.")
    elif not any(record.get("objects") for record in recording.records):
        found.append("The program had no object to draw. Check --classes and --from.")
    elif not any(view["kind"] == "after" for view in recording.views):
        found.append("Nothing was collected. To see a collection, call System.gc() or give a smaller --heap.")
    names = [root["name"] for record in recording.records for root in record.get("roots", ()) if "thread" in root]
    if names and all(name.startswith("#") or name == "this" for name in names):
        found.append("Locals have numbers for names, because the program was compiled without javac -g.")
    return found


def moments(runs: Sequence[Record]) -> list[list[int]]:
    """Each run's step at each position of the slider. The programs go on together, and wait for either collector."""
    at = [0] * len(runs)
    found = [list(at)]
    while ranks := {index: _rank(run["steps"][at[index] + 1]) for index, run in enumerate(runs)
                    if at[index] + 1 < len(run["steps"])}:
        for index, rank in ranks.items():
            at[index] += rank == min(ranks.values())
        found.append(list(at))
    return found


def _rank(step: Record) -> int:
    """A collector's work in hand goes first, then the start of a pause, and then the program."""
    return 2 if step["who"] == "program" else 1 if "pause" in step else 0


def write_page(path: Path, title: str, runs: Sequence[Record], lesson: Record | None = None) -> None:
    script = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in SCRIPTS)
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(FOLDER), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("watch.html.jinja").render(
        title=title, lesson=lesson, runs=runs, data={"runs": runs, "moments": moments(runs)}, script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=(FOLDER / "watch.css").read_text(encoding="utf-8"))
    path.write_text(page, encoding="utf-8", errors="xmlcharrefreplace")
