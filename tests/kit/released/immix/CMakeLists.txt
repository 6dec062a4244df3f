cmake_minimum_required(VERSION 3.22)
project(immix LANGUAGES C)

find_package(midden 0.1 REQUIRED)
midden_add_module(immix immix.c allocator.c defrag.c large.c space.c trace.c)
