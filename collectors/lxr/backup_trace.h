/* The backup trace, which frees what counting cannot: dead cycles, and dead objects whose counts are stuck. It also
 * clears the References that were promoted, and unloads classes.
 *
 * It marks a snapshot of the heap as it was at the end of one pause (snapshot at the beginning: GC Handbook, 15.2),
 * beside the program and across many pauses. It needs no write barrier of its own: the value that counting logs when a
 * slot is first overwritten is the one that the snapshot would lose. It ignores young objects, which are all newer
 * than the snapshot, and one that is promoted meanwhile starts black.
 *
 *     idle -- start --> marking -- drained, and then a remark --> sweeping -- swept --> idle
 *
 * Invariant, while marking: every mature object that was reachable in the snapshot is marked, or can be reached from a
 * grey object or from a logged old value. While sweeping: a marked object points only to marked or young ones. */
#ifndef LXR_BACKUP_TRACE_H
#define LXR_BACKUP_TRACE_H

#include "counts.h"

enum trace_phase { TRACE_IDLE, TRACE_MARKING, TRACE_SWEEPING };

/* Changed in a pause, or by the background thread while it is working. */
struct backup_trace {
    enum trace_phase phase;
    bool is_drained; /* the background thread ran out of grey objects, so a pause may try to finish */
    struct bitmap marks;
    char *unswept; /* the marks below this address are all clear, and mean nothing; the heap's end when idle */
    uint64_t started_count, remark_count, freed_objects;
};

extern __attribute__((visibility("hidden"))) struct backup_trace backup_trace;

void backup_trace_initialize(struct barriers *barriers);

/* At the end of a pause, when no object is young: takes the snapshot. */
void backup_trace_start(void);

/* On the background thread: marks until nothing is grey. `yield` lets pauses happen between steps. */
void backup_trace_mark(void (*yield)(void));

/* In a pause, after its increments: marks about `budget` objects more. If nothing is then grey, this pause is the
 * remark: it processes references, unloads classes, evacuates, and returns true. */
bool backup_trace_try_remark(size_t budget);

/* Frees the unmarked mature objects of one block. False if there is nothing to sweep. */
bool backup_trace_sweep_step(void);

/* For a full collection. */
void backup_trace_abandon(void);

ALWAYS_INLINE bool backup_trace_has_marked(const struct object *object) {
    return bitmap_test(backup_trace.marks, object);
}

/* True of a mature object that the trace has found dead, but has yet to free. */
ALWAYS_INLINE bool backup_trace_has_condemned(const struct object *object) {
    return backup_trace.phase == TRACE_SWEEPING && (const char *)object >= backup_trace.unswept &&
           !backup_trace_has_marked(object);
}

/* Counting tells the trace of three things. An object has become mature at this address: */
ALWAYS_INLINE void backup_trace_note_new(const struct object *object) {
    if (UNLIKELY((const char *)object >= backup_trace.unswept))
        bitmap_set(backup_trace.marks, object);
}

/* A slot that pointed to this object has been overwritten: */
void backup_trace_shade(struct object *object);

ALWAYS_INLINE void backup_trace_note_overwritten(struct object *object) {
    if (UNLIKELY(backup_trace.phase == TRACE_MARKING))
        backup_trace_shade(object);
}

/* An object's count has reached 0. If this is false, the object must be left whole until the remark. */
bool backup_trace_scan_dying(struct object *object);

ALWAYS_INLINE bool backup_trace_lets_go(struct object *object) {
    return backup_trace.phase != TRACE_MARKING || backup_trace_scan_dying(object);
}

#endif
