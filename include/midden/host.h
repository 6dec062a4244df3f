/* What the VM offers a collector: memory, roots, Java's reference semantics, threads and telemetry.
 * "In a pause" means inside `collect` or a `run_pause` operation, on the thread that was called. */
#ifndef MIDDEN_HOST_H
#define MIDDEN_HOST_H

#include <midden/layout.h>
#include <midden/mutator.h>
#include <midden/step.h>

enum root_set {
    ROOTS_STRONG = 1 << 0,  /* stacks, handles, and classes that are never unloaded */
    ROOTS_CLASSES = 1 << 1, /* holders of unloadable classes: roots to every trace that does not unload classes */
    ROOTS_WEAK = 1 << 2,    /* interned strings, weak handles, monitors: for updating after a move, never tracing */
    /* Added to the others: skip slots that are unchanged since `is_mature` was last true of their objects. */
    ROOTS_RECENT = 1 << 3,
    /* Added to the others, once in a `run_pause` operation: the scan follows the pause, and ends before `run_pause`
     * returns. Each thread's roots are visited before it runs again, by itself or by the background thread. So calls of
     * the visitor race with each other and with the program: it reads a slot atomically, may find null there, and
     * changes it by compare-and-set. It still sees every object that a strong root held in the pause. */
    ROOTS_CONCURRENT = 1 << 4,
    /* Added to the others, instead: the scan takes place now, but many threads' roots are shared among the VM's
     * workers. Calls of the visitor race with each other, and it keeps no slot. */
    ROOTS_PARALLEL = 1 << 5,
};

/* To update the roots after moving objects, ask for all three sets in one scan. */
enum { ROOTS_ALL = ROOTS_STRONG | ROOTS_CLASSES | ROOTS_WEAK };

/* Each slot is non-null, comes once in a scan, and keeps its address until the end of the pause.
 * The array is good only during the call. */
typedef void root_visitor(void *context, narrow_ref *const *slots, size_t count);

/* A finished trace, as `process_references` asks about it. */
struct liveness {
    void *context;
    /* NULL if the object is dead; else its address now. An object outside the collected spaces is live. It may be
     * given an address that it returned before. A collector that moves later returns the old address. */
    struct object *(*survivor)(void *context, struct object *object);
    /* Treats a referent slot as a strong edge: keeps its target, updates the slot and remembers it if need be.
     * Called, perhaps more than once, for each referent that is not cleared, also when it is live already. */
    void (*keep_alive)(void *context, narrow_ref *slot);
    /* Traces on from what `keep_alive` kept. */
    void (*complete)(void *context);
    /* Takes one of the live LAYOUT_REFERENCE objects whose referent the trace skipped, at its address now; NULL when
     * none is left. `complete` may find more. Repeats are harmless. */
    struct object *(*next_reference)(void *context);
    /* NULL for a trace of the whole heap. A young collection sets it, and so has only the ROOTS_RECENT part of the
     * weak roots examined: true if no young collection will move or free the object, given at its address now. */
    bool (*is_mature)(void *context, struct object *object);
    /* The trace followed `layout.holder` and left out ROOTS_CLASSES. The collector then stops reading the headers of
     * the objects found dead before it next calls `process_references` with this set: class indices are reused. */
    bool unloads_classes;
    /* The caller is a working background thread, and the trace moves nothing. It does not yield, its `shade` makes
     * mutators wait if the object is not marked, and it calls `unload_classes` in a later pause. */
    bool is_concurrent;
};

/* What a pause was. The collector fills it in; the VM times it and writes the log line and the event. */
struct pause_report {
    const char *name;  /* follows "Pause " in the log: "Young", "Full", "Remark" */
    const char *cause; /* preset by the VM; a collector may replace it, as with "Promotion Failed" */
    unsigned manager;  /* index into `collector.managers` */
    bool is_complete;  /* all that this collector can reclaim is now free, so more effort would be wasted */
    /* For the management beans: bit i is set if this pause collected the ith of `collector.spaces`. A complete pause
     * collected them all. If another leaves this 0, it is taken to have collected those whose use fell. */
    unsigned collected_spaces;
};

/* Exact running totals. The collector adds to them in a pause, or atomically. */
struct work_counts {
    uint64_t marked_bytes, copied_bytes, promoted_bytes, swept_bytes;
};

/* A field of a collector's own event: text if `text` is set, else a list if `list` is set, else a number. */
struct event_field {
    const char *name;
    uint64_t number; /* or the length of the list */
    const uint64_t *list;
    const char *text;
};

struct host {
    /* Memory. The heap is reserved for `max_bytes` from `heap_base`; both are multiples of the page size, and the
     * base is aligned to 32 MB. */
    char *heap_base;
    size_t initial_bytes, max_bytes; /* -Xms, -Xmx */
    size_t reserved_bytes;           /* `max_bytes`, and the spare addresses after them if the collector wants any */
    const struct layout *layouts;
    bool (*commit)(void *start, size_t size_bytes);   /* whole pages; new ones read as zero; false if refused */
    void (*uncommit)(void *start, size_t size_bytes); /* returns whole pages to the system */
    void (*release)(void *start, size_t size_bytes);  /* the same, but they stay usable, and read as zero */
    void (*prefault)(void *start, size_t size_bytes); /* has the system back any memory now; changes no byte */
    void *(*side_table_new)(size_t size_bytes);       /* zeroed, backed on first touch, and counted; never NULL */
    void (*side_table_free)(void *table, size_t size_bytes);
    bool verifying;   /* -XX:+VerifyGC: poison what you free */
    bool use_buffers; /* false under -XX:-UseTLAB: leave `struct mutator` empty */

    /* In a pause. */
    struct mutator *const *(*mutators)(size_t *count);
    void (*scan_roots)(unsigned root_sets, root_visitor *visit, void *context);
    /* Applies Java's rules to references, to a fixed point; then clears or updates the weak roots, and unloads
     * classes. Once a trace, before anything dead is freed or overwritten. It may add strong roots, which hold
     * addresses that `next_reference` gave. */
    void (*process_references)(const struct liveness *liveness);
    /* Ends a concurrent `process_references`. Of `liveness`, it uses only `survivor` and `unloads_classes`. In a
     * `run_pause` operation it only notes which classes are dead: they are unloaded after the pause. */
    void (*unload_classes)(const struct liveness *liveness);
    void (*phase)(const char *name); /* ends the pause's current phase and starts the next */
    /* Runs `work` once for each worker number below `count`, on that many threads, and waits for them all. */
    void (*run_parallel)(unsigned count, void (*work)(void *context, unsigned worker), void *context);

    /* The machine, within the process's limits. The first call may take milliseconds. */
    unsigned (*core_count)(void);
    size_t (*cache_bytes)(unsigned level);

    /* Background threads. One touches the heap only between `work_begin` and `work_end`, and there calls
     * `work_yield` soon after `*stop_requested` turns true. No pause starts while it is working. */
    void (*start_thread)(const char *name, void (*run)(void *context), void *context);
    void (*work_begin)(void);
    void (*work_end)(void);
    void (*work_yield)(void);
    const bool *stop_requested; /* read with a relaxed atomic load */
    /* From a background thread that is not working: stops the world and runs `operation`. If that leaves the
     * report's name NULL, nothing was done and the stop is recorded as "Cancelled". */
    void (*run_pause)(void (*operation)(void *context, struct pause_report *report), void *context);
    /* From a background thread that is not working: runs `operation` once for each mutator, at a safepoint of that
     * thread, while the others go on. Several may run at once. It returns when all have. NULL only waits. */
    void (*handshake)(void (*operation)(void *context, struct mutator *mutator), void *context);
    void (*concurrent_begin)(const char *name); /* follows "Concurrent " in the log: "Mark", "Sweep" */
    void (*concurrent_end)(void);
    /* For a thread that cleans cards beside BARRIER_CROSS_REGION, between cleaning and scanning them: see "Cleaning
     * cards concurrently" in barrier.h. It acts as a full fence on every mutator, and takes microseconds. */
    void (*fence_mutators)(void);
    /* True of a soft reference that `process_references` would now keep. A trace may treat its referent as strong. */
    bool (*is_recently_used)(struct object *reference);

    /* Telemetry and errors, from any thread. */
    struct work_counts *work;
    uint64_t (*now_ns)(void);              /* since the VM started */
    uint64_t (*total_pause_ns)(void);      /* of the pauses that have ended */
    bool (*log_enabled)(const char *tags); /* tags as in -Xlog: "gc+age" */
    void (*log)(const char *tags, const char *format, ...) __attribute__((format(printf, 2, 3)));
    void (*event)(const char *type, const struct event_field *fields, size_t count);
    const char *(*class_name)(uint32_t class_index);
    /* The user's fault, such as flags that conflict: prints the message and exits with 1. */
    void (*refuse)(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
    /* The collector's fault: writes a crash report and aborts. */
    void (*fatal)(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
    /* NULL unless the run is watched. From a pause, a working background thread or a mutator: see step.h. */
    void (*step)(const struct gc_step *step);
};

#endif
