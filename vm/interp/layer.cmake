# Handlers end in tail calls, which GCC makes only when it optimises and no sanitizer has wrapped the frame. Each keeps
# its own indirect jumps, so that the branch predictor can tell them apart.
set_source_files_properties(
    interp/single_handlers.c interp/fused_handlers.c interp/slow_paths.c interp/throwing.c interp/calls.c
    interp/linkage.c interp/tiers.c PROPERTIES COMPILE_OPTIONS
    "-O2;-fno-sanitize=all;-fomit-frame-pointer;-fno-stack-protector;-fcf-protection=none;-fno-math-errno;-falign-functions=32;$<$<C_COMPILER_ID:GNU>:-fno-crossjumping;-fno-tree-tail-merge;-fno-tree-slp-vectorize;-fno-reorder-blocks-and-partition>")
