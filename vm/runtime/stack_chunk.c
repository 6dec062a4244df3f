/* Each array is filled from its end, and the elements before the used ones are null. While a continuation is unmounted,
 * a `struct head` and its light locks come in front of the frames. */
#include "vm/runtime/stack_chunk.h"

#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/library/known.h"

#include <sched.h>
#include <string.h>

enum chunk_state { CHUNK_MOUNTED, CHUNK_FROZEN, CHUNK_CLAIMED };

/* An array is replaced when it is longer than MAX_OVERSIZE times what is needed, plus SPARE_LENGTH. */
enum { MAX_OVERSIZE = 4, SPARE_LENGTH = 64 };

struct head {
    struct waiter *waiter;
    uint32_t monitor_holds;
    uint16_t lock_count;
    uint8_t instruction; /* enum suspension */
    uint8_t thaw_frames;
};

enum { HEAD_WORDS = sizeof(struct head) / sizeof(uint64_t) };

/* One of the chunk's arrays, and the field that counts its used elements. */
struct run {
    struct object *array; /* may be NULL before the first freeze */
    uint32_t *count;
};

ALWAYS_INLINE struct run words_of(struct mutator *mutator, struct object *chunk) {
    return (struct run){field_load_ref(mutator, chunk, known.stack_chunk_words_offset),
                        &FIELD_AT(uint32_t, chunk, known.stack_chunk_word_count_offset)};
}

ALWAYS_INLINE struct run references_of(struct mutator *mutator, struct object *chunk) {
    return (struct run){field_load_ref(mutator, chunk, known.stack_chunk_references_offset),
                        &FIELD_AT(uint32_t, chunk, known.stack_chunk_reference_count_offset)};
}

static size_t first_index(struct run run) {
    return array_length(run.array) - *run.count;
}

static uint64_t *first_word(struct run words) {
    return &FIELD_AT(uint64_t, words.array, ARRAY_WIDE_BASE_OFFSET) + first_index(words);
}

static uint32_t *state_of(struct object *chunk) {
    return &FIELD_AT(uint32_t, chunk, known.stack_chunk_state_offset);
}

void slice_free(struct slice *slice) {
    free(slice->start.words);
    free(slice->start.references);
}

void slice_pack(struct slice *slice, const struct thread *thread, const union value *floor) {
    size_t bound = (size_t)(frame_end(thread->stack.anchor) - floor);
    if (UNLIKELY(bound > slice->capacity)) {
        slice->capacity = 2 * bound;
        slice->start.words = memory_resize(slice->start.words, slice->capacity * sizeof(uint64_t));
        slice->start.references = memory_resize(slice->start.references, slice->capacity * sizeof(narrow_ref));
    }
    slice->end = slice->start;
    slice->mark = frames_pack(thread->stack.anchor, &slice->end, &slice->frame_count);
}

static size_t word_count(const struct slice *slice) {
    return (size_t)(slice->end.words - slice->start.words);
}

static size_t reference_count(const struct slice *slice) {
    return (size_t)(slice->end.references - slice->start.references);
}

static struct object *tail_of(struct thread *thread, struct handle continuation) {
    return field_load_ref(&thread->mutator, handle_get(continuation), known.continuation_tail_offset);
}

static bool fits(struct run run, size_t added_count) {
    size_t needed = *run.count + added_count;
    return run.array != NULL && array_length(run.array) >= needed &&
           array_length(run.array) <= MAX_OVERSIZE * needed + SPARE_LENGTH;
}

/* A stack that grows between yields gets spare room, so that its old frames are not copied each time. */
static struct object *longer_array(struct thread *self, enum type type, struct run run, size_t added_count) {
    size_t spare_count = *run.count > SPARE_LENGTH ? *run.count / 2 : 0;
    return heap_allocate(self, known.arrays[type]->index, (uint32_t)(*run.count + added_count + spare_count));
}

static bool reserve_words(struct thread *self, struct handle continuation, size_t added_count) {
    struct run old = words_of(&self->mutator, tail_of(self, continuation));
    if (fits(old, added_count))
        return true;
    struct object *array = longer_array(self, TYPE_LONG, old, added_count), *chunk = tail_of(self, continuation);
    if (array == NULL)
        return false;
    old = words_of(&self->mutator, chunk);
    if (*old.count != 0)
        memcpy(first_word((struct run){array, old.count}), first_word(old), *old.count * sizeof(uint64_t));
    field_store_ref(&self->mutator, chunk, known.stack_chunk_words_offset, array);
    return true;
}

static bool reserve_references(struct thread *self, struct handle continuation, size_t added_count) {
    struct run old = references_of(&self->mutator, tail_of(self, continuation));
    if (fits(old, added_count))
        return true;
    struct object *array = longer_array(self, TYPE_REF, old, added_count), *chunk = tail_of(self, continuation);
    if (array == NULL)
        return false;
    old = references_of(&self->mutator, chunk);
    if (*old.count != 0)
        array_copy_refs(&self->mutator, old.array, first_index(old), array, first_index((struct run){array, old.count}),
                        *old.count);
    field_store_ref(&self->mutator, chunk, known.stack_chunk_references_offset, array);
    return true;
}

bool chunk_reserve(struct thread *self, struct handle continuation, struct slice *slice) {
    size_t words = HEAD_WORDS + word_count(slice), references = self->locks.count + reference_count(slice);
    struct object *chunk = tail_of(self, continuation);
    if (LIKELY(chunk != NULL && fits(words_of(&self->mutator, chunk), words) &&
               fits(references_of(&self->mutator, chunk), references)))
        return true;
    if (chunk == NULL) {
        chunk = heap_allocate(self, known.stack_chunk_class->index, 0);
        field_store_ref(&self->mutator, handle_get(continuation), known.continuation_tail_offset, chunk);
    }
    if (chunk == NULL || !reserve_words(self, continuation, words) ||
        !reserve_references(self, continuation, references))
        return false;
    slice_pack(slice, self, slice->mark.slots);
    return true;
}

static void push_references(struct mutator *mutator, struct run references, const narrow_ref *values, size_t count) {
    *references.count += count;
    array_write_refs(mutator, references.array, first_index(references), values, count);
}

/* They are cleared, or they would keep alive what the running frames let go. */
static void pop_references(struct mutator *mutator, struct run references, size_t count) {
    static const narrow_ref nulls[64];
    for (size_t step; count != 0; count -= step, *references.count -= step) {
        step = count < COUNT_OF(nulls) ? count : COUNT_OF(nulls);
        array_write_refs(mutator, references.array, first_index(references), nulls, step);
    }
}

void chunk_freeze(struct thread *thread, struct object *chunk, const struct slice *slice, struct lock_stack *locks,
                  struct suspension_cause cause) {
    struct run words = words_of(&thread->mutator, chunk), references = references_of(&thread->mutator, chunk);
    *words.count += HEAD_WORDS + word_count(slice);
    *(struct head *)first_word(words) =
        (struct head){cause.waiter, locks->monitor_holds, (uint16_t)locks->count, cause.instruction, cause.thaw_frames};
    memcpy(first_word(words) + HEAD_WORDS, slice->start.words, word_count(slice) * sizeof(uint64_t));
    push_references(&thread->mutator, references, slice->start.references, reference_count(slice));
    if (locks->count != 0)
        push_references(&thread->mutator, references, locks->objects, locks->count);
    FIELD_AT(uint32_t, chunk, known.stack_chunk_depth_offset) =
        (uint32_t)(frame_end(thread->stack.anchor) - slice->mark.slots);
    /* Release: pairs with the acquire in chunk_claim. */
    __atomic_store_n(state_of(chunk), CHUNK_FROZEN, __ATOMIC_RELEASE);
    thread->stack.anchor = slice->mark;
    locks->count = locks->monitor_holds = 0;
}

bool chunk_claim(struct object *chunk) {
    for (;; sched_yield()) {
        uint32_t state = CHUNK_FROZEN;
        if (__atomic_compare_exchange_n(state_of(chunk), &state, CHUNK_CLAIMED, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return true;
        if (state == CHUNK_MOUNTED)
            return false;
    }
}

void chunk_release(struct object *chunk) {
    __atomic_store_n(state_of(chunk), CHUNK_FROZEN, __ATOMIC_RELEASE);
}

struct suspension_cause chunk_cause(struct mutator *mutator, struct object *chunk) {
    const struct head *head = (struct head *)first_word(words_of(mutator, chunk));
    return (struct suspension_cause){head->instruction, head->waiter, head->thaw_frames};
}

/* Returns how many references the locks take. */
static uint32_t read_locks(struct mutator *mutator, struct run words, struct run references, struct lock_stack *locks) {
    const struct head *head = (struct head *)first_word(words);
    for (uint32_t i = 0; i < head->lock_count; i++)
        root_store(&locks->objects[locks->count++],
                   array_load_ref(mutator, references.array, first_index(references) + i));
    locks->monitor_holds += head->monitor_holds;
    return head->lock_count;
}

void chunk_mount(struct thread *thread, struct object *chunk) {
    struct run words = words_of(&thread->mutator, chunk), references = references_of(&thread->mutator, chunk);
    pop_references(&thread->mutator, references, read_locks(&thread->mutator, words, references, &thread->locks));
    *words.count -= HEAD_WORDS;
    /* Relaxed: whoever sees this reads nothing else. */
    __atomic_store_n(state_of(chunk), CHUNK_MOUNTED, __ATOMIC_RELAXED);
}

bool chunk_is_empty(const struct object *chunk) {
    return FIELD_AT(uint32_t, chunk, known.stack_chunk_word_count_offset) == 0;
}

size_t chunk_depth_slots(const struct object *chunk) {
    return FIELD_AT(uint32_t, chunk, known.stack_chunk_depth_offset);
}

ALWAYS_INLINE struct unpacking unpacking_of(struct mutator *mutator, const struct object *chunk, struct run words,
                                            struct run references, struct frame_anchor mark) {
    return (struct unpacking){
        .next = {first_word(words), array_slots(references.array) + first_index(references)},
        .words_end = first_word(words) + *words.count,
        .callee = mark.slots + chunk_depth_slots(chunk),
        .mutator = mutator,
        .references = references.array,
    };
}

struct frame_anchor chunk_thaw(struct mutator *mutator, struct object *chunk, size_t max_count,
                               struct frame_anchor mark) {
    struct run words = words_of(mutator, chunk), references = references_of(mutator, chunk);
    struct unpacking unpacking = unpacking_of(mutator, chunk, words, references, mark);
    const struct packed_frames start = unpacking.next;
    struct frame_anchor top = frames_unpack(&unpacking, max_count, mark);
    *words.count -= unpacking.next.words - start.words;
    pop_references(mutator, references, (size_t)(unpacking.next.references - start.references));
    FIELD_AT(uint32_t, chunk, known.stack_chunk_depth_offset) = (uint32_t)(unpacking.callee - mark.slots);
    return top;
}

struct frame_anchor chunk_copy(struct mutator *mutator, struct object *chunk, struct frame_anchor mark,
                               struct lock_stack *locks) {
    struct run words = words_of(mutator, chunk), references = references_of(mutator, chunk);
    struct unpacking unpacking = unpacking_of(mutator, chunk, words, references, mark);
    if (locks != NULL) {
        unpacking.next.words += HEAD_WORDS;
        unpacking.next.references += read_locks(mutator, words, references, locks);
    }
    return frames_unpack(&unpacking, SIZE_MAX, mark);
}
