/* The values of `compiler_flags`. */
#ifndef VM_COMPILER_OPTIONS_H
#define VM_COMPILER_OPTIONS_H

#include "vm/model/class.h"

struct compiler_options {
    bool is_used, interprets_first, compiles_in_background, replaces_on_stack;
    uint64_t threshold, code_cache_bytes;
    const char *commands;

    bool inlines;
    uint64_t inline_bytes, hot_inline_bytes, inline_depth;
    bool analyzes_escapes, eliminates_allocations, eliminates_locks;
    bool hoists, eliminates_range_checks, selects, has_implicit_null_checks;
    bool unswitches, vectorizes;
    uint64_t unroll_limit, avx_level;

    bool prints_compilations, prints_inlining, prints_traps, writes_perf_map;
    bool verifies_ir, deoptimizes_a_lot;
    uint64_t stress_seed, register_limit, first_compilation, last_compilation;
};

extern struct compiler_options compiler_options;

static inline bool compiler_removes_objects(void) {
    return compiler_options.analyzes_escapes && compiler_options.eliminates_allocations;
}

/* Reads -XX:CompileCommand. As HotSpot does, it warns of a wrong one and goes on. */
void commands_parse(void);

enum command {
    COMMAND_EXCLUDE,
    COMMAND_COMPILE_ONLY,
    COMMAND_DONT_INLINE,
    COMMAND_INLINE,
    COMMAND_PRINT,
    COMMAND_LIMIT
};

bool command_applies(enum command command, const struct method *method);
/* Neither excluded, nor left out by `compileonly`, nor one whose frame the VM must be able to read. */
bool method_may_be_compiled(const struct method *method);
bool method_may_be_inlined(const struct method *method);

#endif
