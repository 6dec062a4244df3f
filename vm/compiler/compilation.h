/* One compilation, from a method to machine code, on the compile thread:
 *
 *     build/      lifts the translation to SSA, and speculates, inlines and folds as it goes
 *     passes/     improve the graph: ir/graph.h
 *     allocate/   orders the blocks and allocates the registers
 *     x86/        emits the instructions; only it knows the machine
 *     runtime/    installs the code, serves it while it runs, and deoptimises it
 *
 * The thread is safe, so pauses do not wait for it, but for the moments when it reads a constant from the heap. */
#ifndef VM_COMPILER_COMPILATION_H
#define VM_COMPILER_COMPILATION_H

#include "vm/base/map.h"
#include "vm/code/code.h"
#include "vm/compiler/ir/graph.h"
#include "vm/compiler/options.h"

enum { NO_LOOP = UINT32_MAX };

/* What compiled code takes for granted, beyond what it checks. */
struct assumption {
    struct method *not_overridden;              /* or NULL, and then: */
    struct constant_object *call_site, *target; /* that site keeps that target */
    uint32_t call_site_hash;
};

struct compilation {
    struct thread *thread;
    struct method *method;
    uint32_t id;
    uint32_t loop_insn; /* for on-stack replacement, the loop head where it is entered; else NO_LOOP */
    bool is_cautious;   /* earlier code kept failing its guards, so this speculates on nothing */
    bool has_volatile_stores;
    const char *failure; /* why it was abandoned, or NULL */

    struct graph graph;
    VECTOR(struct scope) scopes;
    VECTOR(struct assumption) assumptions;
    struct map sources;              /* each method that was looked at, to its `struct source` */
    uint32_t interpreted_slot_count; /* the most that a frame can take once it is deoptimised */
    uint32_t bytecode_bytes;         /* with what is inlined */
    uint32_t node_count;             /* that are left once it is optimised */
    narrow_ref *keeper;              /* see install.c */
    uint64_t random_state;           /* for -XX:CompilerStressSeed */
};

/* The two failures that say nothing against the method, which can be tried again. */
extern const char CODE_CACHE_IS_FULL[], ASSUMPTION_HAS_FAILED[];

/* Compiles and installs. Returns false, with `failure` set, if the method cannot be compiled. */
bool compilation_run(struct compilation *compilation);

#endif
