# A switch of virtual threads copies pairs of words that it has just stored one at a time. As one vector load, that stalls.
set_source_files_properties(runtime/continuation.c runtime/packed_frames.c runtime/stack_chunk.c
                            PROPERTIES COMPILE_OPTIONS -mgeneral-regs-only)
