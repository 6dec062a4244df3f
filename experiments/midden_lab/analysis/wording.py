"""How findings put numbers into words."""

import math
from dataclasses import dataclass

from ..units import number_text
from .statistics import Ratio

PRIMITIVES = dict(zip("ZBCSIJFD", "boolean byte char short int long float double".split()))


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str


def more(ratio: float) -> str:
    if ratio >= 2:
        return f"{number_text(ratio)} times that" if math.isfinite(ratio) else "more"
    return f"{abs(ratio - 1):.{0 if abs(ratio - 1) >= 0.1 else 1}%} {'less' if ratio < 1 else 'more'}"


def margin(ratio: Ratio) -> str:
    """How much more, and how sure that is."""
    if math.isnan(ratio.low):
        return f"{more(ratio.value)}, in a single run"
    if not ratio.is_clear:
        return "the same" if ratio.low == ratio.high else f"{more(ratio.value)}, which is within the noise"
    if math.isinf(ratio.value):
        return more(ratio.value)
    if ratio.value >= 2:
        return f"{more(ratio.value)} ({number_text(ratio.low)} to {number_text(ratio.high)})"
    low, high = sorted(abs(end - 1) for end in (ratio.low, ratio.high))
    return f"{more(ratio.value)} ({low:.0%} to {high:.0%})"


def count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def source_name(class_name: str) -> str:
    """byte[] for [B."""
    element = class_name.lstrip("[")
    if element == class_name:
        return class_name
    return PRIMITIVES.get(element, element[1:-1]) + "[]" * (len(class_name) - len(element))
