/* The interpreted frames run each method's profiling code, so that the next compilation learns what went wrong. */
#include "vm/compiler/runtime/deoptimize.h"

#include "vm/heap/access.h"
#include "vm/interp/tiers.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/locked_monitors.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/objects.h"

#include <string.h>

struct rebuilding {
    const struct compiled_code *code;
    const struct site *site;
    union value *slots;
    uint32_t frame_count;
    const struct state_entry *objects; /* the head of the first removed one */
    VECTOR(struct handle) made;
};

union value place_value(const struct compiled_code *code, const union value *slots, struct place place) {
    if (place.kind == PLACE_NUMBER)
        return (union value){.bits = code->numbers[place.index]};
    if (place.kind == PLACE_OBJECT)
        return value_object(root_load(code->code.objects[place.index]));
    return place.is_reference ? (union value){.bits = slots[place.index].ref} : slots[place.index];
}

static union value value_at(const struct rebuilding *rebuilding, struct place place) {
    return place.kind == PLACE_VIRTUAL ? handle_value(rebuilding->made.items[place.index])
                                       : place_value(rebuilding->code, rebuilding->slots, place);
}

static union shape shape_of(const struct rebuilding *rebuilding, const struct state_entry *head) {
    return (union shape){.bits = rebuilding->code->numbers[head->object.shape - 1]};
}

/* The compiled frame is still whole, so a collection finds its references. False if it has thrown. */
static bool allocate_removed_objects(struct thread *self, struct rebuilding *rebuilding) {
    for (const struct state_entry *head = rebuilding->objects; head->object.shape != 0; head = state_next_head(head)) {
        union shape shape = shape_of(rebuilding, head);
        struct class *class = class_table[shape.class_index];
        struct object *object =
            class->component != NULL ? array_new(self, class, shape.length) : instance_new(self, class);
        if (object == NULL)
            return false;
        VECTOR_PUSH(&rebuilding->made, handle_push(&self->handles, object));
    }
    return true;
}

/* No other thread has seen these objects, so locking them does not wait. */
static void fill_removed_objects(struct thread *self, const struct rebuilding *rebuilding) {
    static const enum type types_by_size[] = {TYPE_BYTE, TYPE_SHORT, TYPE_INT, TYPE_LONG};
    const struct handle *object = rebuilding->made.items;
    for (const struct state_entry *head = rebuilding->objects; head->object.shape != 0;
         head = state_next_head(head), object++) {
        for (const struct state_entry *field = head + 1; field < state_next_head(head); field++) {
            enum type type = field->value.place.is_reference
                                 ? TYPE_REF
                                 : types_by_size[field->value.target & ((1 << FIELD_SIZE_BITS) - 1)];
            value_store(&self->mutator, handle_get(*object), field->value.target >> FIELD_SIZE_BITS, type,
                        value_at(rebuilding, field->value.place));
        }
        for (unsigned i = 0; i < shape_of(rebuilding, head).lock_count; i++)
            monitor_enter(self, *object);
    }
}

struct abandonment {
    struct thread *thread;
    uint32_t frame_count;
    VECTOR(struct handle) locked;
};

static void note_lock(void *context, struct object *object, int32_t depth) {
    struct abandonment *abandonment = context;
    if (depth != DEPTH_UNKNOWN && (uint32_t)depth < abandonment->frame_count)
        VECTOR_PUSH(&abandonment->locked, handle_push(&abandonment->thread->handles, object));
}

static void abandon_frame(struct thread *self, const struct rebuilding *rebuilding) {
    struct abandonment abandonment = {self, rebuilding->frame_count};
    locked_monitors_visit(view_of_current_thread(self), NULL, note_lock, &abandonment);
    for (size_t i = 0; i < abandonment.locked.count; i++)
        monitor_exit(self, abandonment.locked.items[i]);
    VECTOR_FREE(&abandonment.locked);
    self->stack.anchor = frame_caller(self->stack.anchor);
}

struct rebuilt_frame {
    const struct state_entry *head;
    const struct threaded_code *code;
    union value *values;
};

static const struct op *op_in(const struct rebuilt_frame *frame, uint32_t offset_bytes) {
    return op_at(code_first_op(&frame->code->code), offset_bytes);
}

static const struct resume_point *resume_point_of(const struct rebuilt_frame *frame) {
    return &frame->code->resume_points[frame->head->frame.insn];
}

/* A call is the last op of its instruction. */
static const struct op *last_op_of(const struct rebuilt_frame *frame) {
    return op_in(frame, resume_point_of(frame)->end_bytes) - 1;
}

/* The new frames overwrite the old, so all the values are read first. `frames` is innermost first. */
static void read_frames(const struct rebuilding *rebuilding, struct rebuilt_frame *frames, union value *values) {
    const struct code *code = &rebuilding->code->code;
    const struct state_entry *head = &code->states[rebuilding->site->state];
    for (uint32_t i = 0, scope = rebuilding->site->scope; i < rebuilding->frame_count;
         i++, scope = code->scopes[scope].caller) {
        frames[i] =
            (struct rebuilt_frame){head, threaded_code_of(tiers_profile(code->scopes[scope].method)->code), values};
        for (uint32_t n = 0; n < head->frame.value_count; n++)
            *values++ = value_at(rebuilding, head[1 + n].value.place);
        head = state_next_head(head);
    }
}

/* A slot that the compiled code had no more use for is zeroed, since the interpreter may count it as a reference. */
static void write_frames(struct thread *self, const struct rebuilding *rebuilding, const struct rebuilt_frame *frames) {
    struct frame_anchor frame = self->stack.anchor;
    struct frame_header *outermost = frame_header(frame.slots);
    if (frame_has_compiled_caller(frame)) {
        outermost->return_op = frame_return_to_compiled;
        outermost->distance_bytes = 0;
    }
    for (uint32_t i = rebuilding->frame_count; i-- > 0;) {
        const struct code *code = &frames[i].code->code;
        if (i + 1 == rebuilding->frame_count) {
            outermost->code = code;
        } else {
            frame_link(frame.slots + last_op_of(&frames[i + 1])->base, frame, code);
            frame.slots += last_op_of(&frames[i + 1])->base;
        }
        memset(frame.slots, 0, (i == 0 ? code->frame_slots : last_op_of(&frames[i])->base) * sizeof *frame.slots);
        for (uint32_t n = 0; n < frames[i].head->frame.value_count; n++)
            frame.slots[frames[i].head[1 + n].value.target] = frames[i].values[n];
        frame.pc = (const char *)op_in(&frames[i], resume_point_of(&frames[i])->end_bytes) - 1;
    }
    self->stack.anchor = frame;
}

static struct next_step replace_frame(struct thread *self, const struct rebuilding *rebuilding, enum reentry reentry,
                                      const union value *result) {
    struct rebuilt_frame frames[rebuilding->frame_count];
    union value values[rebuilding->objects - &rebuilding->code->code.states[rebuilding->site->state]];
    read_frames(rebuilding, frames, values);
    write_frames(self, rebuilding, frames);
    switch (reentry) {
    case REENTER_BEFORE:
        return (struct next_step){&op_resume, (uintptr_t)resume_point_of(frames)};
    case REENTER_AT_START:
        return (struct next_step){&op_enter, (uintptr_t)frames->code->code.method};
    case REENTER_THROWING:
        return (struct next_step){&op_unwind};
    default:
        if (result != NULL)
            self->stack.anchor.slots[last_op_of(frames)->result] = *result;
        return (struct next_step){op_in(frames, resume_point_of(frames)->end_bytes), result == NULL ? 0 : result->bits};
    }
}

struct next_step deoptimize(struct thread *self, enum reentry reentry, const union value *result, bool is_reference) {
    const struct code *code = frame_code(self->stack.anchor);
    struct rebuilding rebuilding = {compiled_code_of(code), code_site_at(code, self->stack.anchor.pc),
                                    self->stack.anchor.slots, 1};
    rebuilding.objects = state_next_head(&code->states[rebuilding.site->state]);
    for (uint32_t scope = rebuilding.site->scope; scope != 0;
         scope = code->scopes[scope].caller, rebuilding.frame_count++)
        rebuilding.objects = state_next_head(rebuilding.objects);

    HANDLE_SCOPE(scope, &self->handles);
    struct handle exception = handle_new(&scope, exception_take(self));
    struct handle returned = handle_new(&scope, is_reference ? ref_decode(result->ref) : NULL);
    struct next_step next = {&op_unwind};
    if (allocate_removed_objects(self, &rebuilding)) {
        fill_removed_objects(self, &rebuilding);
        union value moved = handle_value(returned);
        next = replace_frame(self, &rebuilding, reentry, is_reference ? &moved : result);
        if (handle_get(exception) != NULL)
            throw_object(self, handle_get(exception));
    } else {
        abandon_frame(self, &rebuilding);
    }
    VECTOR_FREE(&rebuilding.made);
    return next;
}
