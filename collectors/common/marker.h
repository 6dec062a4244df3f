/* Marking in a side bitmap (GC Handbook, 2.1 and 2.4): its two steps, and a trace of the whole heap made of them.
 *
 *     white   no bit is set          not reached yet
 *     grey    its first bit is set   reached, and on the work list
 *     black   all its bits are set   its slots have been scanned, so what they point to is grey or black
 *
 * When no grey object is left, the white ones are garbage. Every word of a live object is marked, not only its first.
 * So a run of clear bits is a hole, and a count of set bits is a count of live words: neither a sweep nor a compaction
 * has to read a dead object. */
#ifndef COMMON_MARKER_H
#define COMMON_MARKER_H

#include "common/tracer.h"

/* Turns a white object grey, and leaves any other as it is. */
ALWAYS_INLINE void marker_set_grey(struct bitmap marks, struct worklist *grey, struct object *object) {
    bool was_white = bitmap_set(marks, object);
    worklist_push_if(grey, object, was_white);
}

/* The same, where other threads may be setting bits too. */
ALWAYS_INLINE void marker_set_grey_atomic(struct bitmap marks, struct worklist *grey, struct object *object) {
    if (bitmap_set_atomic(marks, object))
        worklist_push(grey, object);
}

/* Turns a grey object black. This waits until the object is scanned, as only then is its size read. */
ALWAYS_INLINE void marker_set_black(struct bitmap marks, const struct object *object, size_t size_bytes) {
    bitmap_set_words(marks, object, size_bytes);
}

/* One thread's marking, with the world stopped. The functions below take it as its tracer. */
struct marker_state {
    struct tracer tracer; /* has the work list */
    struct bitmap marks;
    size_t marked_bytes;
};

ALWAYS_INLINE struct marker_state *marker_of(void *tracer) {
    return CONTAINER_OF(tracer, struct marker_state, tracer);
}

/* For each root, and each slot of an object that is being scanned. */
ALWAYS_INLINE void marker_shade(void *tracer, narrow_ref *slot) {
    struct marker_state *marker = marker_of(tracer);
    if (*slot != 0)
        marker_set_grey(marker->marks, &marker->tracer.grey, ref_decode(*slot));
}

/* Before each scan. A long array is scanned in slices, and those after the first come with no size. */
ALWAYS_INLINE bool marker_blacken(struct tracer *tracer, struct object *object, size_t size_bytes) {
    struct marker_state *marker = marker_of(tracer);
    if (LIKELY(size_bytes != 0))
        marker_set_black(marker->marks, object, size_bytes);
    marker->marked_bytes += size_bytes;
    return true;
}

/* The bitmap is clear. The marker is zeroed, or has been used before. The module lists `worklist_flags`. */
void marker_begin(struct marker_state *marker, struct bitmap marks);

/* When no grey object is left: lets the VM apply Java's rules to weak references and unload classes. For a referent
 * that must be kept, it calls `shade` and then `mark`, the mark loop. Returns the live bytes. */
size_t marker_end(struct marker_state *marker, slot_visitor *shade, void (*mark)(void *tracer));

/* For a compactor, the heap is divided into chunks, and marking can summarise the live objects that start in each. */
enum { CHUNK_SHIFT = 12, CHUNK_BYTES = 1 << CHUNK_SHIFT };

/* All zero if no live object starts in the chunk. */
struct chunk_summary {
    /* An upper bound on the references that the objects hold. If no object up to that address moves, then no slot in
     * the chunk needs updating. */
    narrow_ref reach;
    narrow_ref overhang_end; /* where the last of the objects ends, if that is in a later chunk */
};

/* Marks all that is reachable, and returns the live bytes. `summaries` is NULL, or a clear table to fill in, indexed by
 * `address >> CHUNK_SHIFT`; marking is then shared between the collector's threads, if it has several (team.h). */
size_t marker_mark_heap(struct bitmap marks, struct chunk_summary *summaries);

#endif
