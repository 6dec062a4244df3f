# Builds the sources of collectors/immix as an outsider would, against an installed kit.
cmake_minimum_required(VERSION 3.22)
project(immix LANGUAGES C)

find_package(midden 0.1 REQUIRED)
file(REAL_PATH . here)
midden_add_module(immix ${here}/../../../collectors/immix/immix.c)
