"""A sweep runs every collector with each value of one flag. A baseline is the row that the others are divided by."""

import re
from dataclasses import replace

from ..errors import LabError
from .collectors import CollectorReader, check_flags, told_apart
from .model import Study

SWITCHES = {"true": "+", "false": "-"}


def swept(study: Study, reader: CollectorReader, text: str) -> Study:
    """Reads FLAG=a,b,c. FLAG is the name of an -XX: flag, a property as in -Dname, or an option such as -Xmn."""
    flag, _, listed = (part.strip() for part in text.partition("="))
    flag = flag.removeprefix("-XX:")
    values = list(dict.fromkeys(value.strip() for value in listed.split(",") if value.strip()))
    if len(values) < 2 or not re.fullmatch(r"\w+|-X\w+|-D\S+", flag):
        raise LabError(f"'{text}' is not a sweep; give a flag and two or more values, as in SurvivorRatio=2,4,8")
    if study.sweep:
        raise LabError(f"this study already sweeps {study.sweep}, and a figure has room for one flag")
    options = {value: reader.anchored(_option(flag, value)) for value in values}
    check_flags(list(options.values()))
    rows = [replace(collector, label=f"{collector.label} {flag}={value}", flags=(*collector.flags, option),
                    swept=(collector.label, value))
            for collector in study.collectors for value, option in options.items()]
    kept = [collector for collector in study.collectors if collector == study.baseline_collector]
    return replace(study, collectors=(*rows, *kept), sweep=flag)


def with_baseline(study: Study, reader: CollectorReader, text: str) -> Study:
    """`text` is a row's label, or a collector as --gc takes it. One that is not yet in the study is added."""
    if any(row.label.lower() == text.lower() for row in study.collectors):
        return replace(study, baseline=text)
    wanted, *others = reader.read(text)
    if others:
        raise LabError(f"the baseline must be one collector, not '{text}'")
    same = [row for row in study.collectors if replace(row, label=wanted.label) == wanted]
    rows = study.collectors if same else told_apart([*study.collectors, wanted])
    return replace(study, collectors=rows, baseline=(same[0] if same else rows[-1]).label)


def _option(flag: str, value: str) -> str:
    if flag.startswith("-"):
        return f"{flag}={value}" if flag.startswith("-D") else flag + value
    return f"-XX:{SWITCHES[value.lower()]}{flag}" if value.lower() in SWITCHES else f"-XX:{flag}={value}"
