/* Locking records no frame, so that it stays cheap; the frame is worked out here. The bytecode shows whether a method
 * holds a lock, and its frame must keep the object live in order to unlock it. So a locking frame took a monitor if it
 * refers to no other, or if no other locking frame refers to that one. What is left has no known depth. */
#include "vm/runtime/locked_monitors.h"

#include "vm/base/map.h"
#include "vm/base/vector.h"
#include "vm/classfile/opcodes.h"
#include "vm/runtime/monitor.h"
#include "vm/thread/frames.h"

/* A frame on the stack, with the methods that are inlined into it. */
struct frame {
    const union value *slots;
    bool holds_locks;
    int32_t depth; /* of the method that holds them; unknown if several do */
    uint32_t claim_count;
};

struct lock {
    struct object *object;
    uint32_t claim_count;
    size_t last_claimant; /* a frame's position, plus one */
    bool is_held, is_placed;
};

/* A locking frame refers to a monitor. */
struct claim {
    struct frame *frame;
    struct lock *monitor;
};

struct search {
    VECTOR(struct lock) monitors;
    struct map by_object;
    VECTOR(struct frame) frames;
    size_t position; /* of the frame whose slots are being visited */
    VECTOR(struct claim) claims;
};

/* Compilers guard a synchronized block with a handler that does little else before it unlocks. */
static bool is_unlocking_handler(const struct method_info *info, uint32_t bci) {
    struct instruction instruction;
    do {
        instruction = instruction_decode(info->code, info->code_length, bci);
        bci += instruction.length_bytes;
    } while (instruction.length_bytes > 0 && bci < info->code_length &&
             (instruction.opcode == OP_astore || instruction.opcode == OP_aload));
    return instruction.opcode == OP_monitorexit;
}

static bool holds_lock(const struct method *method, uint32_t bci) {
    const struct method_info *info = method->info;
    for (unsigned i = 0; info != NULL && i < info->handler_count; i++) {
        const struct handler_info *handler = &info->handlers[i];
        if (bci >= handler->start_bci && bci < handler->end_bci && is_unlocking_handler(info, handler->handler_bci))
            return true;
    }
    return method->access & ACC_SYNCHRONIZED;
}

static void list_frames(const struct thread *thread, struct search *search) {
    int32_t depth = 0;
    struct frame *frame = NULL;
    for (struct frame_cursor cursor = frames_begin(thread); frames_next(&cursor); depth++) {
        if (frame == NULL || frame->slots != cursor.slots)
            *(frame = VECTOR_ADD(&search->frames)) = (struct frame){cursor.slots};
        if (holds_lock(cursor.method, cursor.bci)) {
            frame->depth = frame->holds_locks ? DEPTH_UNKNOWN : depth;
            frame->holds_locks = true;
        }
    }
}

static void add_held(void *context, struct object *object) {
    VECTOR_PUSH(&((struct search *)context)->monitors, (struct lock){object, .is_held = true});
}

/* Slots come frame by frame, from the top of the stack down. */
static void note_slot(void *context, narrow_ref *slot) {
    struct search *search = context;
    while ((void *)slot < (void *)search->frames.items[search->position].slots)
        search->position++;
    struct frame *frame = &search->frames.items[search->position];
    struct lock *monitor = frame->holds_locks && *slot != 0 ? map_get(&search->by_object, root_load(slot)) : NULL;
    if (monitor == NULL || monitor->last_claimant == search->position + 1)
        return;
    monitor->last_claimant = search->position + 1;
    monitor->claim_count++;
    frame->claim_count++;
    VECTOR_PUSH(&search->claims, (struct claim){frame, monitor});
}

void locked_monitors_visit(const struct thread *thread, locked_monitor_visitor *visit, void *context) {
    struct search search = {0};
    monitors_visit_held(thread, add_held, &search);
    if (search.monitors.count == 0)
        return;
    /* The frame that is entering or waiting on this one must not be taken for another's. */
    if (thread->awaited != 0)
        VECTOR_PUSH(&search.monitors, (struct lock){root_load(&thread->awaited)});
    for (size_t i = 0; i < search.monitors.count; i++)
        map_put(&search.by_object, search.monitors.items[i].object, &search.monitors.items[i]);
    list_frames(thread, &search);
    frames_visit_roots(thread, note_slot, NULL, &search);

    for (size_t i = 0; i < search.claims.count; i++) {
        const struct frame *frame = search.claims.items[i].frame;
        struct lock *monitor = search.claims.items[i].monitor;
        if (monitor->is_held && frame->depth != DEPTH_UNKNOWN &&
            (frame->claim_count == 1 || monitor->claim_count == 1)) {
            visit(context, monitor->object, frame->depth);
            monitor->is_placed = true;
        }
    }
    for (size_t i = 0; i < search.monitors.count; i++) {
        if (search.monitors.items[i].is_held && !search.monitors.items[i].is_placed)
            visit(context, search.monitors.items[i].object, DEPTH_UNKNOWN);
    }
    VECTOR_FREE(&search.claims);
    VECTOR_FREE(&search.frames);
    VECTOR_FREE(&search.monitors);
    map_free(&search.by_object);
}
