/* Locking records no frame, so that it stays cheap; the frame is worked out here. A Java compiler guards a synchronized
 * block with a handler that unlocks a local, so the bytecode shows which locals hold a frame's locks. A monitor that no
 * frame accounts for, as one entered through JNI, has no known depth. */
#include "vm/runtime/locked_monitors.h"

#include "vm/base/map.h"
#include "vm/base/vector.h"
#include "vm/classfile/opcodes.h"
#include "vm/code/frames.h"
#include "vm/runtime/monitor_owners.h"

struct search {
    VECTOR(struct object *) held;
    struct map placed; /* each held object, to the depth of the last frame that had it, plus 2; or to 1 */
    locked_monitor_visitor *visit;
    void *context;
};

#define UNPLACED ((void *)1)

static void add_held(void *context, struct object *object) {
    struct search *search = context;
    VECTOR_PUSH(&search->held, object);
    map_put(&search->placed, object, UNPLACED);
}

/* The local that the handler at `bci` unlocks before it does anything else; false if it is no such handler. */
static bool find_unlocked_local(const struct method_info *info, uint32_t bci, int32_t *local) {
    struct instruction instruction = {0}, previous;
    do {
        previous = instruction;
        instruction = instruction_decode(info->code, info->code_length, bci);
        bci += instruction.length_bytes;
    } while (bci < info->code_length && (instruction.opcode == OP_astore || instruction.opcode == OP_aload));
    *local = (int32_t)previous.index;
    return instruction.opcode == OP_monitorexit && previous.opcode == OP_aload;
}

/* A frame that is entering the monitor does not hold it. */
static void place(struct search *search, const struct frame_cursor *frame, int32_t local, int32_t depth) {
    const narrow_ref *root = frame_root_of(frame, local);
    struct object *object = root != NULL ? root_load(root) : NULL;
    void *mark = (void *)((uintptr_t)depth + 2), *earlier = object == NULL ? NULL : map_get(&search->placed, object);
    if (earlier != NULL && earlier != mark) {
        map_put(&search->placed, object, mark);
        search->visit(search->context, object, depth);
    }
}

static void search_frame(struct search *search, const struct frame_cursor *frame, int32_t depth) {
    const struct method_info *info = frame->method->info;
    for (const struct handler_info *entry = info->handlers; entry < info->handlers + info->handler_count; entry++) {
        int32_t local;
        if (frame->bci >= entry->start_bci && frame->bci < entry->end_bci &&
            find_unlocked_local(info, entry->handler_bci, &local))
            place(search, frame, local, depth);
    }
    if (frame->method->access & ACC_SYNCHRONIZED)
        place(search, frame, LOCAL_METHOD_LOCK, depth);
}

void locked_monitors_visit(struct thread_view view, struct object *waited_on, locked_monitor_visitor *visit,
                           void *context) {
    struct search search = {.visit = visit, .context = context};
    monitors_visit_held(view.locks, add_held, &search);
    if (waited_on != NULL && map_get(&search.placed, waited_on) == NULL)
        add_held(&search, waited_on);
    int32_t depth = 0;
    for (struct frame_cursor frame = view.frames; search.held.count != 0 && frames_next(&frame); depth++)
        search_frame(&search, &frame, depth);
    for (size_t i = 0; i < search.held.count; i++)
        if (map_get(&search.placed, search.held.items[i]) == UNPLACED)
            visit(context, search.held.items[i], DEPTH_UNKNOWN);
    VECTOR_FREE(&search.held);
    map_free(&search.placed);
}
