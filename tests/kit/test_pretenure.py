"""docs/examples/pretenure, built as its first comment says."""

import json
import re

import pytest
from outsider import BUILD, SOURCE, Outsider, install

EXAMPLE = (SOURCE / "docs/examples/pretenure/pretenure.c").read_text()
KEPT_BYTES = 300_000 * 16


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    outsider = Outsider(install(tmp_path_factory.mktemp("prefix")), tmp_path_factory.mktemp("home"))
    outsider.types("cp docs/examples/pretenure/pretenure.c .\n" + re.search(r"^ \* +(cc .*)", EXAMPLE, re.M)[1])
    return outsider


def totals(reader, *flags):
    assert reader.types(f"midden -XX:GC=./libpretenure.so -Xms48m -Xmx48m -Xmn8m -XX:GCEvents=events {' '.join(flags)} "
                        f"-cp {BUILD}/tests/kit/classes Hoard") == "300000\n"
    return json.loads((reader.home / "events").read_text().splitlines()[-1])


@pytest.mark.parametrize("engine", ["-Xint", "-Xbatch"])
def test_only_the_named_site_starts_old_and_is_not_copied(reader, engine):
    end = totals(reader, engine, "'-XX:Pretenure=Hoard.keep(Hoard.java:8)'", "-XX:Pretenure=Hoard.drop")
    assert 0 <= end["counters"]["claimed_bytes"] - KEPT_BYTES < 1024  # The site also loads the class.
    assert totals(reader, engine)["work"]["copied_bytes"] - end["work"]["copied_bytes"] > KEPT_BYTES / 2


def test_it_passes_the_checker_with_claimed_classes(reader):
    assert " 0 failed" in reader.types("midden-gc-check ./libpretenure.so --runs 1 -XX:Pretenure=Pair")
