/* A random program: steps over a few registers and one long-lived array, the attic. A step that does not apply, such as
 * a store into null, does nothing, so any part of a program is a program, and a failing one can be shrunk by leaving
 * steps out. */
#ifndef TESTS_CONTRACT_STEPS_H
#define TESTS_CONTRACT_STEPS_H

#include "tests/contract/fake_vm.h"

#include <stdio.h>

enum { REGISTERS = 12, TABLE_ROOTS = 6, ATTIC_SLOTS = 400, PROGRAM_THREADS_MAX = 4 };

/* In the text, %a and %b are registers, %g a root table's slot, %s a shape, %l its length if it is an array,
 * and %n and %m numbers. An index is taken modulo the object's number of slots. */
#define OPERATIONS(X) /* name, weight, text */                         \
    X(new, 220, "%a = new %s%l")                                       \
    X(store, 200, "%a.slot[%n] = %b")                                  \
    X(store_null, 25, "%a.slot[%n] = null")                            \
    X(store_new, 120, "%a.slot[%m] = new %s%l")                        \
    X(load, 170, "%a = %b.slot[%n], unless that is null")              \
    X(steal, 40, "%a = %b.slot[%n]; %b.slot[%n] = null")               \
    X(exchange, 25, "compare and set %a.slot[%n] = %b")                \
    X(stash, 60, "attic[%n] = %a")                                     \
    X(fetch, 120, "%a = attic[%n]")                                    \
    X(drop, 8, "%a = null")                                            \
    X(copy, 25, "arraycopy from %b at %n to %a at %m")                 \
    X(clone, 20, "%a = %b.clone()")                                    \
    X(grow, 6, "%a = a list of %n new Pairs that ends in %a")          \
    X(hash, 15, "take the identity hash of %a, and flip its lock bit") \
    X(refer, 25, "%a = new %s(%b)")                                    \
    X(get, 25, "%a = %b.get(), unless that is null")                   \
    X(clear, 3, "%a.clear()")                                          \
    X(set_global, 8, "global %g = %a")                                 \
    X(get_global, 40, "%a = global %g")                                \
    X(set_weak, 10, "weak root %g = %a")                               \
    X(get_weak, 10, "%a = weak root %g, unless that is null")          \
    X(churn, 12, "allocate %n KB of garbage")                          \
    X(linger, 8, "allocate %n KB that stay reachable for a while")     \
    X(collect, 3, "an ordinary collection")                            \
    X(collect_fully, 1, "System.gc()")

#define AS_ENUM(name, ...) STEP_##name,
enum operation { OPERATIONS(AS_ENUM) };
#undef AS_ENUM

struct program_step {
    uint8_t operation, thread, a, b, shape;
    uint32_t n, m;
};

struct program {
    unsigned thread_count;
    VECTOR(struct program_step) steps;
};

struct program program_generate(uint64_t seed, unsigned thread_count, size_t step_count);
void program_print(FILE *out, const struct program *program);
/* Runs it against a shadow heap, which is compared with the real one after every pause. */
void program_run(struct thread *self, const struct program *to_run);

#endif
