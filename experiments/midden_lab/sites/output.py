"""A profile as a spreadsheet, as a table for the terminal, and as a figure."""

import math
import re
from collections.abc import Iterator

import numpy as np

from ..events import Array
from ..figures.figure import Figure, Style, curves, line
from ..figures.palette import PART_COLOURS
from ..output.spreadsheets import Fields
from ..units import KIB, MIB, size_text
from .profile import Profile, Site
from .survival import lifetime, middles

AGES = {"64k": 64 * KIB, "1m": MIB, "16m": 16 * MIB, "256m": 256 * MIB}
SITES_IN_TERMINAL, SITES_IN_FIGURE = 12, 7
LEAST_SHARE_IN_FIGURE = 0.002
POINTS = (5, 9, 13, 11, 6, 4, 8)


def rows(profile: Profile) -> Iterator[Fields]:
    ages = middles(profile.edges)
    for site, curve, mean, last in zip(profile.sites, profile.curves, profile.mean_live_bytes, profile.last_live_bytes):
        is_known = not math.isnan(curve[0])
        yield {"site": site.line, "class": site.class_name, "via": site.via, "objects": site.objects,
               "bytes": site.size_bytes, "share_percent": round(100 * site.size_bytes / profile.total_bytes, 3),
               "median_lifetime_bytes": _lifetime_cell(lifetime(curve, profile.edges, 0.5)),
               "p90_lifetime_bytes": _lifetime_cell(lifetime(curve, profile.edges, 0.9)),
               **{f"survives_{name}_percent": round(_surviving_percent(curve, ages, age), 1)
                  for name, age in AGES.items()},
               "mean_live_bytes": mean if is_known else math.nan, "live_at_end_bytes": last if is_known else math.nan}


def summary(profile: Profile) -> str:
    ages, whole = middles(profile.edges), profile.whole_curve
    outlives = [f"{_surviving_percent(whole, ages, age):.0f}% outlive {size_text(age)}"
                for age in AGES.values() if age < profile.total_bytes]
    text = [f"{size_text(profile.total_bytes)} in {sum(site.objects for site in profile.sites):,} objects. "
            "Lifetimes are in bytes of further allocation.", f"Of all bytes, {', '.join(outlives)}.", "",
            f"{'allocated':>10} {'share':>6} {'median life':>11} {'outlives 1 MiB':>14} {'mean live':>10}  site"]
    # What is allocated most, and then what else holds the most memory.
    holders = np.argsort(-profile.mean_live_bytes, kind="stable")[:3].tolist()
    for index in sorted({*range(min(SITES_IN_TERMINAL, len(profile.sites))), *holders}):
        site, curve = profile.sites[index], profile.curves[index]
        median, young = lifetime(curve, profile.edges, 0.5), _surviving_percent(curve, ages, MIB)
        name = "".join(each if each.isprintable() else " " for each in f"{site.class_name} at {site.line}")
        text.append(f"{size_text(site.size_bytes):>10} {site.size_bytes / profile.total_bytes:6.1%} "
                    f"{'to the end' if math.isinf(median) else size_text(median):>11} "
                    f"{'' if math.isnan(young) else f'{young:.0f}%':>14} "
                    f"{size_text(profile.mean_live_bytes[index]):>10}  {name}")
    return "\n".join(text)


def figure(profile: Profile) -> Figure:
    shown = [(site, curve) for site, curve in zip(profile.sites[:SITES_IN_FIGURE], profile.curves)
             if site.size_bytes >= LEAST_SHARE_IN_FIGURE * profile.total_bytes and not math.isnan(curve[0])]
    styles = [Style(f"{_short_name(site)} ({site.size_bytes / profile.total_bytes:.1%})", colour, point)
              for (site, _), colour, point in zip(shown, PART_COLOURS, POINTS)]
    ages = middles(profile.edges)
    lines = [line(ages, 100 * profile.whole_curve), *(line(ages, 100 * curve) for _, curve in shown)]
    return Figure("survival", "Survival",
                  "The share of a site's bytes that is still reachable when the program has allocated so much more.",
                  curves({"": lines}, [Style("the whole program", 0x000000, dash=2), *styles],
                         "age (bytes)", "reachable (%)"))


def _surviving_percent(curve: Array, ages: Array, age_bytes: int) -> float:
    return 100 * float(np.interp(age_bytes, ages, curve))


def _lifetime_cell(age_bytes: float) -> str | float:
    return "inf" if math.isinf(age_bytes) else float(np.round(age_bytes))


def _short_name(site: Site) -> str:
    """As in "Node at Main.java:12"."""
    place = re.search(r"\(([^()]+:\d+)\)$", site.line)
    return f"{site.class_name.rpartition('.')[2]} at {place[1] if place else site.line}"
