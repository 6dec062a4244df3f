/* Policies: measurements in, decisions out. A policy never touches the heap, so one serves every collector.
 * A policy built outside the tree exports one symbol, `midden_policy`, and is chosen by its path. */
#ifndef MIDDEN_POLICY_H
#define MIDDEN_POLICY_H

#include <midden/flag.h>

#include <stddef.h>

enum { MIDDEN_POLICY_VERSION = 1 };

enum policy_kind { POLICY_SIZING, POLICY_TENURING, POLICY_TRIGGER, POLICY_FIT };

/* A heap or a generation, just after its collection; or at start-up, with no bytes used and no time spent. */
struct sizing_input {
    size_t used_bytes; /* with the allocation that is waiting */
    size_t capacity_bytes, min_bytes, max_bytes;
    uint64_t pause_ns;        /* of this collection */
    uint64_t mutator_ns;      /* since the last one */
    bool was_asked_for;       /* as by System.gc(), and not because the space was full */
    bool is_nursery;          /* a smaller capacity would make the pause shorter */
    unsigned oversized_count; /* how many answers in a row have been below the capacity */
};

enum { AGE_COUNT = 16 };

/* A young collection's survivors. */
struct tenuring_input {
    const uint64_t *bytes_by_age; /* AGE_COUNT entries; age 1 has survived once */
    size_t survivor_capacity_bytes;
    unsigned max_threshold;
};

/* A space that is collected concurrently, between cycles. */
struct trigger_input {
    size_t used_bytes, capacity_bytes;
    double fill_bytes_per_ns; /* how fast it has been filling lately */
    size_t step_bytes;        /* how much may arrive at once, as from one young collection */
    uint64_t cycle_ns;        /* how long a cycle has taken lately; 0 until one has finished */
    bool is_all_new;          /* the space was empty when last measured, so nothing in it has had time to die */
};

struct hole {
    uintptr_t start;
    size_t size_bytes; /* a multiple of 8 */
};

/* An index of a free-list space's holes, kept outside the heap. The caller locks, splits and coalesces. */
struct fit_operations {
    void *(*create)(void); /* NULL if memory has run out */
    void (*destroy)(void *index);
    bool (*add)(void *index, struct hole hole); /* false if memory has run out */
    /* Removes a whole hole of at least `size_bytes`. Its size is 0 only if there is none. */
    struct hole (*take)(void *index, size_t size_bytes);
    void (*clear)(void *index);
    bool needs_every_hole; /* a lazy sweep, which adds holes in order of address, must finish before `take` */
};

struct policy {
    uint32_t version; /* MIDDEN_POLICY_VERSION; first in every version */
    enum policy_kind kind;
    const char *name;
    /* Optional. Called after the flags are parsed and before any decision. Returns NULL, or what is wrong with them. */
    const char *(*configure)(void);
    union {
        /* The new capacity. The collector keeps it within the bounds, and above `used_bytes` if it can. */
        size_t (*capacity_bytes)(const struct sizing_input *input);
        /* The next young collection promotes objects of this age or more. */
        unsigned (*threshold)(const struct tenuring_input *input);
        bool (*should_start)(const struct trigger_input *input);
        struct fit_operations fit;
    };
    const struct flag *flags; /* optional: its own, which the VM takes once the policy is chosen */
};

extern __attribute__((visibility("default"))) const struct policy midden_policy;

#endif
