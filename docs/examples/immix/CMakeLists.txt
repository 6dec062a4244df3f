# Builds the sources of collectors/immix as an outsider would, against an installed kit.
cmake_minimum_required(VERSION 3.22)
project(immix LANGUAGES C)

find_package(midden 0.1 REQUIRED)
midden_add_module(immix ../../../collectors/immix/immix.c ../../../collectors/immix/trace.c)
