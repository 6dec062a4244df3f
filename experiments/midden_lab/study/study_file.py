"""Reads a study from TOML. Every fault is refused here, before any run, with its line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import LabError, unknown
from ..installation import Installation
from .collectors import CollectorReader, check_flags, split_words, told_apart
from .model import DEFAULT_HEAPS, RANKINGS, Collector, Program, Study, parse_heap, parse_heaps
from .programs import input_file, user_program
from .sweep import swept, with_baseline
from .workloads import workload_program

Kind = tuple[tuple[type, ...], str]  # the types that a key may have, and their name in a message
TEXT: Kind = ((str,), "text in quotes")
SIZE: Kind = ((str, int), 'a size like "64m" or "2x"')
WORDS: Kind = ((list, str), "a list of texts in quotes")
LIST: Kind = ((list,), "a list")
COUNT: Kind = ((int,), "a whole number from 1")
SECONDS: Kind = ((int, float), "a number of seconds above 0")
SWITCH: Kind = ((bool,), "true or false")

SETTINGS = {"title": TEXT, "question": TEXT, "runs": COUNT, "timeout": SECONDS, "census": SWITCH,
            "minimum_heaps": SWITCH, "check_output": SWITCH, "budget": SECONDS, "iterations": COUNT,
            "allow_no_collection": SWITCH}  # These go into the Study as they are.
STUDY_KEYS = SETTINGS | {"programs": LIST, "collectors": LIST, "heaps": LIST, "focus": SIZE, "flags": WORDS,
                         "reference": TEXT, "rank_by": TEXT, "ignore_lines": WORDS, "sweep": TEXT, "baseline": TEXT}
PROGRAM_KEYS = {"name": TEXT, "workload": TEXT, "scale": COUNT, "arguments": WORDS, "input": TEXT, "prepare": TEXT}
COLLECTOR_KEYS = {"gc": TEXT, "label": TEXT, "flags": WORDS}


class PlacedError(LabError):
    pass


class StudyFile:
    def __init__(self, installation: Installation, path: Path, flags: Sequence[str] = ()):
        """`flags` go to every collector, besides the file's own."""
        self.flags = flags
        self.installation, self.path, self.directory = installation, path, path.absolute().parent
        try:
            self.text = path.read_text(encoding="utf-8-sig")
            self.table = tomllib.loads(self.text)
        except UnicodeDecodeError:
            raise LabError(f"{path} is not UTF-8, as TOML must be; save it as UTF-8") from None
        except tomllib.TOMLDecodeError as error:
            raise LabError(f"{path} is not valid TOML: {error}") from None

    def study(self, added: Sequence[Collector] = ()) -> Study:
        table = self.table
        self._check(table, STUDY_KEYS)
        reader = self.collector_reader()
        collectors = [each for entry in table.get("collectors", ["all"]) for each in self._collectors(reader, entry)]
        heaps = [self._heap(heap) for heap in table.get("heaps", DEFAULT_HEAPS)]
        with self._at("heaps"):
            settings: dict[str, Any] = {"title": self.path.stem, "heaps": parse_heaps(heaps)}
        settings |= {key: table[key] for key in SETTINGS if key in table}
        if "focus" in table:
            settings["focus"] = self._heap(table["focus"])
        with self._at("rank_by"):
            settings["rank_by"] = table.get("rank_by", Study.rank_by).lower()
            if settings["rank_by"] not in RANKINGS:
                raise unknown("ranking", settings["rank_by"], RANKINGS)
        reference = self._collectors(reader, table["reference"])[0] if "reference" in table else reader.reference()
        programs = [self._program(entry) for entry in table.get("programs", [])]
        with self._at(""):
            study = Study(programs=tuple(programs), collectors=told_apart([*collectors, *added]), reference=reference,
                          **settings)
        with self._at("ignore_lines"):
            patterns = table.get("ignore_lines", [])
            study = replace(study, ignore_lines=tuple([patterns] if isinstance(patterns, str) else _words(patterns)))
        with self._at("sweep"):
            study = swept(study, reader, table["sweep"]) if "sweep" in table else study
        with self._at("baseline"):
            return with_baseline(study, reader, table["baseline"]) if "baseline" in table else study

    def collector_reader(self, directory: Path | None = None) -> CollectorReader:
        with self._at("flags"):
            flags = _words(self.table.get("flags", []))
            check_flags(flags)
        return CollectorReader(self.installation, directory or self.directory, [*flags, *self.flags])

    def _heap(self, entry: object) -> str:
        with self._at(str(entry)):
            return parse_heap(str(entry))

    def _collectors(self, reader: CollectorReader, entry: object) -> list[Collector]:
        fields = self._entry("collectors", entry, "gc", COLLECTOR_KEYS)
        with self._at(fields.get("gc", "collectors")):
            if "gc" not in fields:
                raise LabError('a collector needs its name, as in gc = "appel"')
            return reader.read(fields["gc"], _words(fields.get("flags", [])), fields.get("label"))

    def _program(self, entry: object) -> Program:
        fields = self._entry("programs", entry, "workload", PROGRAM_KEYS)
        with self._at("input"):
            path = input_file(self.directory, fields["input"]) if "input" in fields else None
        return replace(self._bare_program(fields), input=path, prepare=fields.get("prepare", ""))

    def _bare_program(self, fields: dict[str, Any]) -> Program:
        with self._at(str(fields.get("workload") or fields.get("name", "programs"))):
            if ("workload" in fields) == ("arguments" in fields):
                raise LabError("a program needs either `workload` or `arguments`")
            if "arguments" in fields:
                if "scale" in fields:
                    raise LabError("`scale` is for workloads; put a program's own scale in its `arguments`")
                return user_program(_words(fields["arguments"]), self.directory, fields.get("name"))
            scale = f":{fields['scale']}" if "scale" in fields else ""
            program = workload_program(self.installation, fields["workload"] + scale)
            return replace(program, name=fields.get("name", program.name))

    def _entry(self, section: str, entry: object, main_key: str, keys: dict[str, Kind]) -> dict[str, Any]:
        """An entry of a list is a table, or just the text of that table's main key."""
        fields = {main_key: entry} if isinstance(entry, str) else entry
        if not isinstance(fields, dict):
            with self._at(section):
                raise LabError(f"each of the {section} must be a name in quotes or a table, not {entry!r}")
        for key in fields.keys() & STUDY_KEYS.keys() - keys.keys():
            with self._at(key):
                raise LabError(f"`{key}` belongs to the whole study; move it above the first [[...]] heading")
        self._check(fields, keys)
        return fields

    def _check(self, table: dict[str, Any], keys: dict[str, Kind]) -> None:
        for key, value in table.items():
            with self._at(key):
                if key not in keys:
                    raise unknown("key", key, keys)
                types, description = keys[key]
                if type(value) not in types or (type(value) in (int, float) and not 0 < value < float("inf")):
                    raise LabError(f"`{key}` must be {description}, not {value!r}")

    @contextmanager
    def _at(self, token: str) -> Iterator[None]:
        """Adds the line to an error. tomllib keeps no positions, so it is the first with `token` as a key or value."""
        try:
            yield
        except PlacedError:
            raise
        except LabError as error:
            pattern = re.compile(rf"""(^|[\[{{,=])\s*["']?{re.escape(token)}["']?\s*([=,\]}}#]|$)""")
            lines = (number for number, line in enumerate(self.text.split("\n"), 1)
                     if token and not line.lstrip().startswith("#") and pattern.search(line))
            raise PlacedError(f"{self.path}{next((f':{number}' for number in lines), '')}: {error}") from None


def _words(value: str | list[object]) -> list[str]:
    if isinstance(value, str):
        return split_words(value)
    if any(type(word) not in (str, int) for word in value):
        raise LabError(f"{value!r} must be a list of texts in quotes")
    return [str(word) for word in value]
