"""An installation works wherever it is put, and holds all that the kit needs. The installed lab is in tests/lab."""

import re
import subprocess

import pytest
from outsider import BUILD, SOURCE, Outsider, install

CLASSES = BUILD / "tests/kit/classes"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installation")
    return install(folder / "first").rename(folder / "moved, with spaces")


@pytest.fixture
def outsider(prefix, tmp_path):
    return Outsider(prefix, tmp_path)


@pytest.mark.parametrize("program", ["midden", "midden-lab", "midden-gc-check"])
def test_each_program_has_help(outsider, program):
    assert f"usage: {program} " in outsider.types(f"{program} --help").lower()


def test_nothing_leads_back_to_the_checkout_or_the_build_folder(prefix):
    for path in prefix.rglob("*"):
        assert not path.is_symlink()
        content = path.read_bytes() if path.is_file() else b""
        if content.startswith(b"\x7fELF"):
            assert b"PATH" not in subprocess.check_output(["readelf", "--dynamic", path]), path
        elif not content.startswith(b"!<arch>"):  # Debugging information names the sources.
            assert not re.search(f"({re.escape(str(SOURCE))}|{re.escape(str(BUILD))})/".encode(), content), path


def test_each_header_stands_alone(outsider, prefix):
    assert (prefix / "include/midden/kit/common/copier.h").exists()
    outsider.types("""eval "set -- -Werror $(pkg-config --cflags midden)"
                      find "$PREFIX/include" -name '*.h' -exec cc -fsyntax-only -Wall "$@" {} +""")


def test_a_module_that_cmake_builds_can_be_installed_under_its_name(outsider, prefix):
    (outsider.home / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.22)
        project(mine C)
        find_package(midden REQUIRED)
        midden_add_module(mine docs/examples/tiny/tiny.c)
        install(TARGETS mine DESTINATION ${midden_COLLECTOR_DIR})""")
    outsider.types("cmake -G Ninja -B build && cmake --build build --target install")
    assert "counter crowded" in outsider.types("midden -XX:GC=help")
    assert "Pause Full" in outsider.types(f"midden -XX:GC=mine -Xmx16m -Xlog:gc -cp '{CLASSES}' EveryLoad")


@pytest.mark.long
def test_the_package_names_its_dependencies_and_works_where_it_is_unpacked(tmp_path):
    subprocess.run(["cpack", "-B", tmp_path], cwd=BUILD, check=True)
    [package] = tmp_path.glob("midden_*_amd64.deb")
    depends = re.split("[ ,\n]", subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True))
    assert {"libc6", "libffi8", "libisal2", "libjemalloc2", "libhwloc15", "libgmp10"} <= set(depends)
    assert " | ".join(f"openjdk-{release}-jdk-headless" for release in (17, 21, 25)) in " ".join(depends)
    subprocess.run(["dpkg-deb", "--extract", package, tmp_path / "root"], check=True)
    outsider = Outsider(tmp_path / "root/usr", tmp_path)
    outsider.types("midden-lab compare --gc appel,malloc --workload trees --heap 32m --runs 1 --out out")
    assert (tmp_path / "out/results.csv").read_text().count(",ok,") == 2
