/* What a collector module gives the VM. A module exports one symbol, `midden_collector`, and is initialised once in
 * a process, so it keeps its state in statics. */
#ifndef MIDDEN_COLLECTOR_H
#define MIDDEN_COLLECTOR_H

#include <midden/barrier.h>
#include <midden/flag.h>
#include <midden/host.h>

enum { MIDDEN_ABI_VERSION = 2 };

/* When an allocation fails, the VM asks for each effort in turn, retrying after each, before OutOfMemoryError. */
enum effort {
    EFFORT_ORDINARY,   /* the collector's choice, such as a young collection */
    EFFORT_FULL,       /* the whole heap, finished before returning; skipped if the last pause `is_complete` */
    EFFORT_LAST_RESORT /* the same; the VM clears every soft reference, and the heap must grow if it can */
};

struct collection_request {
    enum effort effort;
    size_t needed_bytes; /* the allocation that failed, or 0 */
};

/* A memory pool, for events, `Runtime` and the management beans. Their number and order never change. */
struct space_usage {
    const char *name;
    size_t used_bytes; /* without garbage that only waits for a lazy sweep */
    size_t committed_bytes, max_bytes;
    size_t reserve_bytes; /* the part of `committed_bytes` that is held back for copying */
};

enum { SPACES_MAX = 8 };

enum extent_kind {
    EXTENT_OBJECTS, /* objects, fillers and mutators' bump regions, end to end; the last two count as free */
    EXTENT_FREE,    /* includes garbage that only waits for a lazy sweep */
    EXTENT_PADDING, /* lost to a size class, or too small for any object */
    EXTENT_RESERVE, /* held back for copying */
};

typedef void extent_visitor(void *context, enum extent_kind kind, char *start, char *end);

/* A running total of the module's own, reported with each pause. A table ends with a row whose name is NULL. */
struct counter {
    const char *name, *help;
    const uint64_t *value;
};

/* A type of record that the module writes with `host.event`. A table ends with a row whose name is NULL. */
struct event_type {
    const char *name, *help;
};

struct collector {
    uint32_t abi_version; /* MIDDEN_ABI_VERSION; first in every version */
    const char *name, *summary;
    const struct flag *const *flag_tables; /* optional; ends with NULL */
    const struct counter *counters;        /* optional */
    const struct event_type *events;       /* optional */
    const char *const *managers;           /* names for GarbageCollectorMXBeans; ends with NULL; default: `name` */
    bool moves_objects;
    bool leaks_cycles;   /* unreachable cycles may stay for ever; `initialize` may still change this and the next */
    bool never_collects; /* the VM starts no pause for it */
    /* Asks for up to `max_bytes` of addresses more, in which to find room for a large object when the free pages are
     * scattered. No more than `max_bytes` may be committed at once. */
    bool wants_spare_addresses;

    /* Optional. Once, before the flags are parsed: changes the defaults of flags that come from the common parts. */
    void (*set_defaults)(void);

    /* Once, after the flags are parsed and before any call below. `barriers` arrives zeroed and outlives the run. */
    void (*initialize)(const struct host *host, struct barriers *barriers);

    /* Optional. On the mutator's thread, outside any pause, racing with other mutators. `attach` gets it zeroed. */
    void (*attach)(struct mutator *mutator);
    void (*detach)(struct mutator *mutator);

    /* When the inline path fails: on the mutator's thread, racing with other mutators, or in the pause just after
     * `collect`. May refill the mutator. Returns memory that is zero past the header and is not part of the mutator's
     * region or lists, or NULL to ask for a collection. It never waits for a pause. */
    struct object *(*allocate)(struct mutator *mutator, size_t size_bytes);

    /* With the world stopped, background threads included. If the request can be met, `allocate` then meets it. */
    void (*collect)(const struct collection_request *request, struct pause_report *report);

    /* From any thread at any time; racing figures may be a little stale. Returns how many it filled. */
    size_t (*spaces)(struct space_usage usage[SPACES_MAX]);

    /* With the world stopped, in or between collections' pauses but never during `collect`. Reports every committed
     * byte of the heap once, in any order, and changes nothing. */
    void (*walk)(extent_visitor *visit, void *context);

    /* Optional, under -XX:+VerifyGC, with the world stopped. `verify` checks the module's own structures and calls
     * `fatal`. `check_edge` is asked about each non-null slot of each reachable object: it returns NULL, or the rule
     * that is broken, such as a missing card. */
    void (*verify)(void);
    const char *(*check_edge)(struct object *holder, narrow_ref *slot);

    /* Optional, with the world stopped, for -XX:+HeapDumpBeforeFullGC: whether `collect` would take the whole heap for
     * this ordinary request. Without it, the VM takes that to be so only for a module with one manager. */
    bool (*will_collect_fully)(const struct collection_request *request);

    /* Optional. When `allocate` has returned NULL, before any collection: may sleep, so that a background thread can
     * catch up. The mutator is safe, so pauses go on, and the function must not touch the heap. The VM records the time
     * as a stall and calls `allocate` again. If that fails too, it comes back here if the answer was true, and
     * otherwise collects. `waited_ns` is the time since the first call for this object. */
    bool (*await_memory)(size_t size_bytes, uint64_t waited_ns);

    /* Optional, both or neither. On a running mutator, around a JNI critical region; they nest. In between, only
     * `collect` may move the object, and the pauses of `run_pause` do not wait for the region to end. */
    void (*pin)(struct object *object);
    void (*unpin)(struct object *object);

    /* Optional, from any thread. `site` is a place in the program that allocates objects of that class, written as in a
     * stack trace: "Cache.put(Cache.java:31)". It is empty if no Java method is running. An answer other than 0 claims
     * the site: its objects skip the inline path and come to `allocate`, with the answer in `mutator->site_tag`. The
     * VM may ask again, and goes on using earlier answers. */
    uint32_t (*claim_site)(const char *site, uint32_t class_index);

    /* Optional, on a running mutator. Class metadata has built up, so a concurrent trace that unloads classes should
     * start soon, unless one is under way. If the metadata doubles even so, the VM asks for a full collection. */
    void (*request_cycle)(void);
};

extern __attribute__((visibility("default"))) struct collector midden_collector;

#endif
