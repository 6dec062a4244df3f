"""One colour for each collector, the same in every study. They are from Okabe and Ito's and Paul Tol's schemes for
colour-blind readers; as a dozen cannot all be told apart by anyone, each also has its own point shape."""

import itertools
from collections.abc import Sequence

from ..events import BYTE_CLASSES
from ..study.model import HOTSPOT_COMPILED, MIDDEN, Collector
from .figure import Style

LOOKS = {"appel": (0x0072B2, 7), "marksweep": (0xE69F00, 5), "markcompact": (0x009E73, 9), "cms": (0xCC79A7, 13),
         "semispace": (0x56B4E9, 11), "refcount": (0xD55E00, 15), "parallel": (0x332288, 6), "g1": (0x882255, 4),
         "malloc": (0x999933, 8), "immix": (0x000000, 14), "epsilon": (0x888888, 12),
         "genimmix": (0x117733, 2), "lxr": (0xAA4499, 10), "shenandoah": (0x44AA99, 3)}
SPARE_LOOKS = [(0xEE3377, 1), (0x997700, 12), (0x6699CC, 10), (0x994455, 2)]
HOTSPOT_LOOKS = {"serial": (0x444444, 6), "parallel": (0x777777, 4), "g1": (0xAAAAAA, 8), "z": (0x663333, 12),
                 "shenandoah": (0x225555, 10)}
BYTE_STYLES = [Style(name, colour)
               for name, colour in zip(BYTE_CLASSES, (0x004488, 0xEE7733, 0xAA3377, 0xDCEEF8, 0xAAAAAA))]
PART_COLOURS = (0x4477AA, 0xEE6677, 0x228833, 0xCCBB44, 0x66CCEE, 0xAA3377, 0xEE7733, 0x332288, 0x44BB99, 0x663333)
NEUTRAL = 0xBBBBBB
POINT_TYPES, DASH_TYPES = 15, 5  # that gnuplot's terminals all have


def collector_styles(collectors: Sequence[Collector]) -> dict[Collector, Style]:
    """Variants of a collector share its colour, and differ in dashes and points; but where a study has nothing else,
    colours of no collector tell them apart. A module from outside takes a spare colour."""
    if len({(collector.vm, collector.name) for collector in collectors}) == 1 < len(collectors):
        return {collector: Style(collector.label, colour, point) for collector, colour, (_, point)
                in zip(collectors, itertools.cycle(PART_COLOURS), itertools.cycle(LOOKS.values()))}
    spare = itertools.cycle(SPARE_LOOKS)
    looks = {key: (LOOKS if key[0] else HOTSPOT_LOOKS).get(key[1]) or next(spare)
             for key in dict.fromkeys((collector.is_midden, collector.name) for collector in collectors)}
    styles = {}
    for index, collector in enumerate(collectors):
        variant = sum((other.vm, other.name) == (collector.vm, collector.name) for other in collectors[:index])
        colour, point = looks[collector.is_midden, collector.name]
        first_dash = {MIDDEN: 0, HOTSPOT_COMPILED: 1}.get(collector.vm, 2)
        styles[collector] = Style(collector.label, colour, (point + 3 * variant - 1) % POINT_TYPES + 1,
                                  (first_dash + variant) % DASH_TYPES + 1)
    return styles
