"""The examples of release 0.1.0 build and run, unchanged, against today's kit. Never edit the copies in released/."""

import re

import pytest
from outsider import SOURCE, Outsider, install

RELEASED = SOURCE / "tests/kit/released"
TREES = "-Xlog:gc $(midden-lab workload trees)"

# The manual of that release lists these.
HEADERS = """module bump_space free_list free_list_sizing cells array bitmap worklist tracer team marker compactor cards
             old_generation remembered copier ages scavenger young generational estimate pacer concurrent sizer"""


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    return Outsider(install(tmp_path_factory.mktemp("prefix")), tmp_path_factory.mktemp("home"))


def test_the_documented_headers_are_all_there(author):
    (author.home / "all.c").write_text("".join(f'#include "common/{name}.h"\n' for name in HEADERS.split()))
    assert author.types("cc -fsyntax-only -Wall all.c $(pkg-config --cflags midden)") == ""


def test_the_headers_have_taken_no_plain_name_since(author):
    """What a header gains starts with its own name, or with `gc_`. A collector is likely to have these names."""
    tags = "step step_kind marker pages fate header_word large_object_area subject site".split()
    words = ("STEP_GREY STEP_FREED SUBJECT_NONE FATE_OLD mark_grey mark_black pages_commit heal pin unpin "
             "handshake").split()
    (author.home / "plain.c").write_text(
        "".join(f'#include "common/{name}.h"\n' for name in HEADERS.split()) + "#define ASSERT(claim)\n"
        + "".join(f"struct {tag} {{ int own; }};\n" for tag in tags) + f"int {', '.join(words)};\n")
    assert author.types("cc -fsyntax-only -Wall -Werror plain.c $(pkg-config --cflags midden)") == ""


def test_tiny(author):
    author.types(f"cc -O2 -Werror -shared -o libtiny.so '{RELEASED}/tiny/tiny.c' $(pkg-config --cflags --libs midden)")
    assert " 0 failed" in author.types("midden-gc-check ./libtiny.so --runs 1")
    assert "Pause Full" in author.types(f"midden -XX:GC=./libtiny.so -Xmx24m {TREES}")


def test_immix(author):
    author.types(f"cmake -S '{RELEASED}/immix' -B immix -DCMAKE_C_FLAGS=-Werror && cmake --build immix")
    assert " 0 failed, 0 do not" in author.types("midden-gc-check immix/libimmix.so --runs 1")
    assert "Pause Full" in author.types(f"midden -XX:GC=immix/libimmix.so -Xmx16m {TREES}")


def test_factor(author):
    author.types(f"cc -O2 -Werror -shared -o libfactor.so '{RELEASED}/factor/factor.c' $(pkg-config --cflags midden)")
    printed = author.types(f"midden -XX:GC=markcompact -XX:HeapSizing=./libfactor.so -XX:HeapFactor=4 -Xms1m {TREES}")
    live_mb, capacity_mb = map(int, re.findall(r"->(\d+)M\((\d+)M\)", printed)[-1])
    assert 4 * live_mb <= capacity_mb < 4 * (live_mb + 1)
