/* Each array is filled from its end, and the elements before the used ones are null. While a continuation is unmounted,
 * a `struct head` and its light locks come in front of the frames. */
#include "vm/runtime/stack_chunk.h"

#include "vm/base/memory.h"
#include "vm/heap/heap.h"
#include "vm/thread/safepoint.h"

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

void slice_pack(struct slice *slice, const union value *floor) {
    size_t bound = (size_t)(slice->callee - floor);
    if (UNLIKELY(bound > slice->capacity)) {
        slice->capacity = 2 * bound;
        slice->start.words = memory_resize(slice->start.words, slice->capacity * sizeof(uint64_t));
        slice->start.references = memory_resize(slice->start.references, slice->capacity * sizeof(narrow_ref));
    }
    slice->end = slice->start;
    slice->mark = frames_pack(slice->top, slice->callee, &slice->end, &slice->frame_count);
}

static size_t word_count(const struct slice *slice) {
    return (size_t)(slice->end.words - slice->start.words);
}

static size_t reference_count(const struct slice *slice) {
    return (size_t)(slice->end.references - slice->start.references);
}

static struct chunk chunk_in(struct thread *thread, struct handle continuation) {
    return chunk_of(&thread->mutator, handle_get(continuation));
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
    struct run old = chunk_in(self, continuation).words;
    if (fits(old, added_count))
        return true;
    struct object *array = longer_array(self, TYPE_LONG, old, added_count);
    if (array == NULL)
        return false;
    struct chunk chunk = chunk_in(self, continuation);
    old = chunk.words;
    if (*old.count != 0)
        memcpy(first_word((struct run){array, old.count}), first_word(old), *old.count * sizeof(uint64_t));
    field_store_ref(&self->mutator, chunk.object, known.stack_chunk_words_offset, array);
    return true;
}

static bool reserve_references(struct thread *self, struct handle continuation, size_t added_count) {
    struct run old = chunk_in(self, continuation).references;
    if (fits(old, added_count))
        return true;
    struct object *array = longer_array(self, TYPE_REF, old, added_count);
    if (array == NULL)
        return false;
    struct chunk chunk = chunk_in(self, continuation);
    old = chunk.references;
    if (*old.count != 0)
        array_copy_refs(&self->mutator, old.array, first_index(old), array, first_index((struct run){array, old.count}),
                        *old.count);
    field_store_ref(&self->mutator, chunk.object, known.stack_chunk_references_offset, array);
    return true;
}

bool chunk_fits(const struct chunk *chunk, const struct slice *slice, const struct lock_stack *locks) {
    return chunk->object != NULL && fits(chunk->words, HEAD_WORDS + word_count(slice)) &&
           fits(chunk->references, locks->count + reference_count(slice));
}

bool chunk_resize(struct thread *self, struct handle continuation, struct slice *slice) {
    if (chunk_in(self, continuation).object == NULL) {
        struct object *object = heap_allocate(self, known.stack_chunk_class->index, 0);
        if (object == NULL)
            return false;
        field_store_ref(&self->mutator, handle_get(continuation), known.continuation_tail_offset, object);
    }
    if (!reserve_words(self, continuation, HEAD_WORDS + word_count(slice)) ||
        !reserve_references(self, continuation, self->locks.count + reference_count(slice)))
        return false;
    slice_pack(slice, slice->mark.slots);
    return true;
}

static void push_references(struct mutator *mutator, struct run references, const narrow_ref *values, size_t count) {
    *references.count += count;
    array_write_refs(mutator, references.array, first_index(references), values, count);
}

void chunk_freeze(struct thread *thread, const struct chunk *chunk, const struct slice *slice, struct lock_stack *locks,
                  struct suspension_cause cause) {
    *chunk->words.count += HEAD_WORDS + word_count(slice);
    uint64_t *words = first_word(chunk->words);
    *(struct head *)words =
        (struct head){cause.waiter, locks->monitor_holds, (uint16_t)locks->count, cause.instruction, cause.thaw_frames};
    memcpy(words + HEAD_WORDS, slice->start.words, word_count(slice) * sizeof *words);
    push_references(&thread->mutator, chunk->references, slice->start.references, reference_count(slice));
    if (locks->count != 0)
        push_references(&thread->mutator, chunk->references, locks->objects, locks->count);
    FIELD_AT(uint32_t, chunk->object, known.stack_chunk_depth_offset) = (uint32_t)(slice->callee - slice->mark.slots);
    chunk_release(chunk->object);
    thread->stack.anchor = slice->mark;
    locks->count = locks->monitor_holds = 0;
}

bool chunk_claim(struct object *object) {
    for (;; sched_yield()) {
        uint32_t state = CHUNK_FROZEN;
        if (__atomic_compare_exchange_n(state_of(object), &state, CHUNK_CLAIMED, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return true;
        if (state == CHUNK_MOUNTED)
            return false;
    }
}

/* Set while the world is stopped, and so when no thread is half way through a resumption. */
static bool has_readers;

void chunks_expect_readers(struct thread *self) {
    if (has_readers)
        return;
    world_stop(self);
    has_readers = true;
    world_resume(self);
}

void chunk_claim_to_resume(struct object *object) {
    CHECK(has_readers ? chunk_claim(object) : *state_of(object) == CHUNK_FROZEN);
}

/* Release: pairs with the acquire in chunk_claim. */
void chunk_release(struct object *object) {
    __atomic_store_n(state_of(object), CHUNK_FROZEN, __ATOMIC_RELEASE);
}

struct suspension_cause chunk_cause(const struct chunk *chunk) {
    const struct head *head = (struct head *)first_word(chunk->words);
    return (struct suspension_cause){head->waiter, head->instruction, head->thaw_frames};
}

/* Returns how many references the locks take. */
ALWAYS_INLINE uint32_t read_locks(struct mutator *mutator, const struct chunk *chunk, struct lock_stack *locks) {
    const struct head *head = (struct head *)first_word(chunk->words);
    for (uint32_t i = 0; i < head->lock_count; i++)
        root_store(&locks->objects[locks->count++],
                   array_load_ref(mutator, chunk->references.array, first_index(chunk->references) + i));
    locks->monitor_holds += head->monitor_holds;
    return head->lock_count;
}

void chunk_mount(struct thread *thread, const struct chunk *chunk) {
    for (uint32_t left = read_locks(&thread->mutator, chunk, &thread->locks); left != 0; left--) {
        array_store_ref(&thread->mutator, chunk->references.array, first_index(chunk->references), NULL);
        --*chunk->references.count;
    }
    *chunk->words.count -= HEAD_WORDS;
    /* Relaxed: whoever sees this reads nothing else. */
    __atomic_store_n(state_of(chunk->object), CHUNK_MOUNTED, __ATOMIC_RELAXED);
}

void chunk_note_code(struct mutator *mutator, struct object *object) {
    struct chunk chunk = chunk_open(mutator, object);
    if (!chunk_is_empty(&chunk))
        frames_note_code(first_word(chunk.words), *chunk.words.count);
}

ALWAYS_INLINE struct unpacking unpacking_of(struct mutator *mutator, const struct chunk *chunk,
                                            struct frame_anchor mark) {
    return (struct unpacking){
        .next = {first_word(chunk->words), array_slots(chunk->references.array) + first_index(chunk->references)},
        .words_end = first_word(chunk->words) + *chunk->words.count,
        .callee = mark.slots + chunk_depth_slots(chunk),
        .mutator = mutator,
        .references = chunk->references.array,
    };
}

struct frame_anchor chunk_thaw(struct mutator *mutator, const struct chunk *chunk, size_t max_count,
                               struct frame_anchor mark) {
    struct unpacking unpacking = unpacking_of(mutator, chunk, mark);
    unpacking.takes_references = true;
    const struct packed_frames start = unpacking.next;
    struct frame_anchor top = frames_unpack(&unpacking, max_count, mark);
    *chunk->words.count -= unpacking.next.words - start.words;
    *chunk->references.count -= unpacking.next.references - start.references;
    FIELD_AT(uint32_t, chunk->object, known.stack_chunk_depth_offset) = (uint32_t)(unpacking.callee - mark.slots);
    return top;
}

struct frame_anchor chunk_copy(struct mutator *mutator, const struct chunk *chunk, struct frame_anchor mark,
                               struct lock_stack *locks) {
    struct unpacking unpacking = unpacking_of(mutator, chunk, mark);
    if (locks != NULL) {
        unpacking.next.words += HEAD_WORDS;
        unpacking.next.references += read_locks(mutator, chunk, locks);
    }
    return frames_unpack(&unpacking, SIZE_MAX, mark);
}
