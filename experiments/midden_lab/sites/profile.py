"""A run's allocation sites, read from its `site` and `lifetime_checks` events."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..analysis.wording import source_name
from ..events import Array, Record, read_records
from .survival import Integers, Samples, age_edges, live_bytes, survival

NO_FRAME = "(the VM)"


@dataclass
class Site:
    """What one line allocates of one class, by itself or through the JDK."""
    line: str
    class_name: str
    objects: int = 0
    bytes_by_via: Counter[str] = field(default_factory=Counter)
    samples: list[Integers] = field(default_factory=list)

    @property
    def size_bytes(self) -> int:
        return self.bytes_by_via.total()

    @property
    def via(self) -> str:
        return self.bytes_by_via.most_common(1)[0][0]


@dataclass(frozen=True)
class Profile:
    sites: list[Site]  # the most bytes first; the arrays have a row for each
    total_bytes: int
    edges: Array
    curves: Array
    mean_live_bytes: Array
    last_live_bytes: Array

    @property
    def whole_curve(self) -> Array:
        known = ~np.isnan(self.curves[:, 0])
        weights = np.array([site.size_bytes for site in self.sites], dtype=float)[known]
        return np.asarray(weights @ self.curves[known] / weights.sum())


def read_profile(path: Path) -> Profile | None:
    """None if the VM did not live to write one."""
    by_name: dict[tuple[str, str], Site] = {}
    endings: list[Record] = []

    def visit(record: Record) -> None:
        if record["type"] == "lifetime_checks":
            endings.append(record)
        elif record["type"] == "site":
            key = record["line"] or NO_FRAME, source_name(record["class"])
            site = by_name.setdefault(key, Site(*key))
            site.objects += record["objects"]
            site.bytes_by_via[record["via"]] += record["bytes"]
            site.samples.append(np.array(record["samples"], dtype=np.int64).reshape(-1, 4))

    read_records(path, visit)
    if not endings or not endings[0]["at_bytes"]:
        return None
    total_bytes, checks = endings[0]["allocated_bytes"], np.array(endings[0]["at_bytes"], dtype=np.int64)
    sites = sorted(by_name.values(), key=lambda site: -site.size_bytes)
    numbers = np.repeat(np.arange(len(sites)), [sum(map(len, site.samples)) for site in sites])
    samples = Samples(numbers, *np.concatenate([rows for site in sites for rows in site.samples]).T)
    edges = age_edges(total_bytes)
    # Both are estimates, which chance can carry past the exact total.
    mean, last = np.minimum(live_bytes(samples, checks, len(sites)), [site.size_bytes for site in sites])
    return Profile(sites, total_bytes, edges, survival(samples, checks, edges, len(sites)), mean, last)
