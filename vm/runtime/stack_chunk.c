/* A chunk's long[] is a `struct frozen`. Its Object[] has the light locks, then the frames' references, and then the
 * mirrors that keep the frames' classes loaded. In the long[], a slot whose reference was taken out holds the position
 * of the next such slot instead, so a thaw finds them all without a look at the frames' maps.
 *
 * StackChunk.size counts the frames' slots. StackChunk.sp is the top frame's position among them, and 0 when the chunk
 * is empty, which is all that the library asks; it is negated while the chunk is claimed. */
#include "vm/runtime/stack_chunk.h"

#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/library/known.h"

#include <sched.h>
#include <string.h>

/* An array is replaced once it is this many times as long as needed. */
enum { MAX_OVERSIZE = 4 };

struct frozen {
    const char *pc;
    struct waiter *waiter;
    uint32_t first_reference_slot; /* 0 ends the chain: the lowest frame's header is there */
    uint32_t element_count;        /* of the Object[] */
    uint32_t monitor_holds;
    uint16_t lock_count;
    uint16_t instruction; /* enum suspension */
    union value slots[];
};

static int32_t *top_field(struct object *chunk) {
    return &FIELD_AT(int32_t, chunk, known.stack_chunk_top_offset);
}

static struct frozen *frozen_of(struct mutator *mutator, struct object *chunk) {
    return &FIELD_AT(struct frozen, field_load_ref(mutator, chunk, known.stack_chunk_words_offset),
                     ARRAY_WIDE_BASE_OFFSET);
}

static struct object *references_of(struct mutator *mutator, struct object *chunk) {
    return field_load_ref(mutator, chunk, known.stack_chunk_references_offset);
}

static narrow_ref *values_for(struct slice *slice, size_t count) {
    for (slice->values.count = 0; slice->values.capacity <= count;)
        slice->values.items = vector_grow(slice->values.items, &slice->values.capacity, sizeof(narrow_ref));
    return slice->values.items;
}

ALWAYS_INLINE void note_slot(void *context, narrow_ref *slot) {
    struct slice *slice = context;
    if (*slot != 0)
        VECTOR_PUSH(&slice->reference_slots, (uint32_t)(slice->end - (union value *)slot));
}

ALWAYS_INLINE void note_class(void *context, struct class *class) {
    struct slice *slice = context;
    if (slice->classes.count == 0 || slice->classes.items[slice->classes.count - 1] != class)
        VECTOR_PUSH(&slice->classes, class);
}

struct frame_anchor slice_survey(struct slice *slice, struct frame_anchor top) {
    slice->reference_slots.count = slice->classes.count = 0;
    slice->end = top.slots + frame_code(top)->frame_slots;
    struct frame_anchor frame = top;
    for (const struct code *code; (code = frame_code(frame)) != NULL; frame = frame_caller(frame)) {
        frame_visit_roots(frame, code, note_slot, note_class, slice);
        slice->start = frame.slots - FRAME_HEADER_SLOTS;
    }
    slice->marker = frame;
    return frame_caller(frame);
}

void slice_free(struct slice *slice) {
    VECTOR_FREE(&slice->reference_slots);
    VECTOR_FREE(&slice->classes);
    VECTOR_FREE(&slice->values);
}

static struct object *tail_of(struct thread *thread, struct handle continuation) {
    return field_load_ref(&thread->mutator, handle_get(continuation), known.continuation_tail_offset);
}

static bool reserve_array(struct thread *self, struct handle continuation, uint32_t offset_bytes, enum type type,
                          size_t length) {
    const struct object *old = field_load_ref(&self->mutator, tail_of(self, continuation), offset_bytes);
    if (LIKELY(old != NULL && array_length(old) >= length && array_length(old) <= MAX_OVERSIZE * length))
        return true;
    const struct object *array = heap_allocate(self, known.arrays[type]->index, (uint32_t)length);
    if (array != NULL)
        field_store_ref(&self->mutator, tail_of(self, continuation), offset_bytes, array);
    return array != NULL;
}

bool chunk_reserve(struct thread *self, struct handle continuation, const struct slice *slice) {
    if (tail_of(self, continuation) == NULL) {
        const struct object *chunk = heap_allocate(self, known.stack_chunk_class->index, 0);
        if (chunk == NULL)
            return false;
        field_store_ref(&self->mutator, handle_get(continuation), known.continuation_tail_offset, chunk);
    }
    return reserve_array(self, continuation, known.stack_chunk_words_offset, TYPE_LONG,
                         sizeof(struct frozen) / sizeof(union value) + (size_t)(slice->end - slice->start)) &&
           reserve_array(self, continuation, known.stack_chunk_references_offset, TYPE_REF,
                         self->locks.count + slice->reference_slots.count + slice->classes.count);
}

void chunk_freeze(struct thread *thread, struct object *chunk, struct slice *slice, struct lock_stack *locks,
                  struct suspension_cause cause) {
    ASSERT(*top_field(chunk) == 0);
    struct frozen *frozen = frozen_of(&thread->mutator, chunk);
    uint32_t size_slots = (uint32_t)(slice->end - slice->start);
    *frozen = (struct frozen){
        .pc = thread->stack.anchor.pc,
        .waiter = cause.waiter,
        .element_count = (uint32_t)(locks->count + slice->reference_slots.count + slice->classes.count),
        .monitor_holds = locks->monitor_holds,
        .lock_count = (uint16_t)locks->count,
        .instruction = cause.instruction,
    };
    memcpy(frozen->slots, slice->start, size_slots * sizeof(union value));

    narrow_ref *values = values_for(slice, frozen->element_count), *next = values;
    for (uint32_t i = 0; i < locks->count; i++)
        *next++ = ref_encode(root_load(&locks->objects[i]));
    uint32_t *link = &frozen->first_reference_slot;
    for (size_t i = 0; i < slice->reference_slots.count; i++) {
        uint32_t position = size_slots - slice->reference_slots.items[i];
        *next++ = ref_encode(root_load(&slice->start[position].ref));
        *link = position;
        link = &frozen->slots[position].ref;
    }
    *link = 0;
    for (size_t i = 0; i < slice->classes.count; i++)
        *next++ = ref_encode(class_mirror(slice->classes.items[i]));
    array_write_refs(&thread->mutator, references_of(&thread->mutator, chunk), 0, values, frozen->element_count);

    FIELD_AT(uint32_t, chunk, known.stack_chunk_size_offset) = size_slots;
    /* Release: pairs with the acquire in chunk_claim. */
    __atomic_store_n(top_field(chunk), (int32_t)(thread->stack.anchor.slots - slice->start), __ATOMIC_RELEASE);
    thread->stack.anchor = slice->marker;
    locks->count = locks->monitor_holds = 0;
}

bool chunk_claim(struct object *chunk) {
    for (;; sched_yield()) {
        int32_t top = __atomic_load_n(top_field(chunk), __ATOMIC_RELAXED);
        if (top == 0)
            return false;
        if (top > 0 &&
            __atomic_compare_exchange_n(top_field(chunk), &top, -top, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return true;
    }
}

/* Of a claimed chunk. Relaxed: others only read it meanwhile. */
static int32_t top_position(struct object *chunk) {
    return -__atomic_load_n(top_field(chunk), __ATOMIC_RELAXED);
}

void chunk_release(struct object *chunk) {
    __atomic_store_n(top_field(chunk), top_position(chunk), __ATOMIC_RELEASE);
}

size_t chunk_size_slots(const struct object *chunk) {
    return FIELD_AT(uint32_t, chunk, known.stack_chunk_size_offset);
}

struct suspension_cause chunk_cause(struct mutator *mutator, struct object *chunk) {
    const struct frozen *frozen = frozen_of(mutator, chunk);
    return (struct suspension_cause){frozen->instruction, frozen->waiter};
}

struct frame_anchor chunk_copy(struct mutator *mutator, struct object *chunk, union value *start,
                               struct lock_stack *locks) {
    const struct frozen *frozen = frozen_of(mutator, chunk);
    memcpy(start, frozen->slots, chunk_size_slots(chunk) * sizeof(union value));
    const narrow_ref *next = array_read_refs(mutator, references_of(mutator, chunk), 0, frozen->element_count);
    for (unsigned i = 0; i < frozen->lock_count; i++)
        locks->objects[locks->count++] = *next++;
    locks->monitor_holds += frozen->monitor_holds;
    for (uint32_t position = frozen->first_reference_slot; position != 0; position = frozen->slots[position].ref)
        start[position].bits = *next++;
    return (struct frame_anchor){start + top_position(chunk), frozen->pc};
}

/* The references are cleared, or they would keep alive what the running frames let go. */
void chunk_thaw(struct thread *thread, struct object *chunk, struct slice *scratch, union value *start) {
    thread->stack.anchor = chunk_copy(&thread->mutator, chunk, start, &thread->locks);
    size_t count = frozen_of(&thread->mutator, chunk)->element_count;
    const narrow_ref *nulls = memset(values_for(scratch, count), 0, count * sizeof *nulls);
    array_write_refs(&thread->mutator, references_of(&thread->mutator, chunk), 0, nulls, count);
    __atomic_store_n(top_field(chunk), 0, __ATOMIC_RELEASE);
}
