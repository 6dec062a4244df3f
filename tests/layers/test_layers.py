"""Includes and symbols point only down the layers, and the VM and the collectors meet only in include/."""

import graphlib
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["MIDDEN_BUILD"])
LAYERS = ["base", "classfile", "model", "library", "thread", "code", "heap", "instruments", "runtime",
          "loader", "translate", "intrinsics", "interp", "compiler", "natives", "boot"]
COLLECTORS = sorted(p.name for p in (ROOT / "collectors").iterdir() if p.is_dir() and p.name != "common")


def sources(folder):
    found = [p for p in (ROOT / folder).rglob("*") if p.suffix in (".c", ".h", ".inc")]
    assert found
    return found


def includes(folder):
    return [(path, name) for path in sources(folder) for name in re.findall(r'#include\s+"([^"]+)"', path.read_text())]


def symbols(library, *options):
    listing = subprocess.run(["nm", "--format=just-symbols", *options, library], check=True, capture_output=True,
                             text=True)
    return set(listing.stdout.split())


def test_every_folder_of_the_vm_is_a_layer():
    assert sorted(p.name for p in (ROOT / "vm").iterdir() if p.is_dir()) == sorted(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_those_before_it(layer):
    allowed = tuple(f"vm/{name}/" for name in LAYERS[:LAYERS.index(layer) + 1])
    assert [(path, name) for path, name in includes(f"vm/{layer}") if not name.startswith(allowed)] == []


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_uses_no_symbol_of_a_later_one(layer):
    needed = symbols(BUILD / f"vm/libmidden_{layer}.a", "--undefined-only")
    assert needed
    for later in LAYERS[LAYERS.index(layer) + 1:]:
        assert needed & symbols(BUILD / f"vm/libmidden_{later}.a", "--defined-only", "--extern-only") == set()


@pytest.mark.parametrize("layer", ["heap", "instruments"])
def test_no_files_of_a_layer_include_each_other_in_a_circle(layer):
    """A source file and the header of its name count as one. A header with no source of its name is left out."""
    needs = {}
    for path, name in includes(f"vm/{layer}"):
        if name.startswith(f"vm/{layer}/") and Path(name).stem != path.stem and path.with_suffix(".c").exists():
            needs.setdefault(path.stem, set()).add(Path(name).stem)
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) >= len(needs) > 0


def test_the_abi_includes_nothing_of_the_project():
    assert includes("include") == []


def test_policies_include_no_collector_and_no_vm():
    assert [(p, name) for p, name in includes("policies") if re.match(r"vm/|common/|collectors/|\.\.", name)] == []


@pytest.mark.parametrize("name", [*COLLECTORS, "common"])
def test_a_collector_includes_no_sibling_and_no_vm(name):
    def is_allowed(path, included):
        return ".." not in included and (included.startswith(("common/", "policies/", f"{name}/"))
                                         or (path.parent / included).exists())
    assert [found for found in includes(f"collectors/{name}") if not is_allowed(*found)] == []


@pytest.mark.parametrize("name", COLLECTORS)
def test_a_module_exports_one_symbol(name):
    """jemalloc takes its settings from a symbol that the module has to export for it."""
    expected = {"midden_collector", "malloc_conf"} if name == "malloc" else {"midden_collector"}
    assert symbols(BUILD / f"lib/midden/collectors/lib{name}.so", "--dynamic", "--defined-only") == expected


def test_only_boot_names_collectors():
    """One of HotSpot's log tags happens to be spelt like a collector."""
    named = re.compile('"(' + "|".join(COLLECTORS) + ')"')
    assert [(p.parent.name, name) for layer in LAYERS[:-1] for p in sources(f"vm/{layer}")
            for name in named.findall(p.read_text())] == [("base", "malloc")]


def vm_sources_outside_the_library():
    return [path for layer in LAYERS if layer != "library" for path in sources(f"vm/{layer}")]


def code_of(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


def test_only_the_library_layer_names_classes_of_the_class_library():
    """The class-file format needs the few that the JVM specification names. Object and String may be in descriptors."""
    named = re.compile(r"""["(\[;)L](?!java/lang/(?:Object|String);)((?:java|javax|jdk|sun|com/sun)/\w[\w/$]*)""")
    assert {path.name for path in vm_sources_outside_the_library() if named.search(code_of(path))} == {
        "specified_names.h"}


def test_only_the_library_layer_tests_the_release():
    """The table of the launcher's options has a column of releases, as the tables in vm/library do."""
    tested = re.compile(r"release_is_among|jdk_release->(number|bit)\b")
    assert [str(path.relative_to(ROOT)) for path in vm_sources_outside_the_library()
            if tested.search(code_of(path))] == ["vm/boot/options.c"]
