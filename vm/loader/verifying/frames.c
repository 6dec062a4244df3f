/* Where control meets a stack map frame: by falling through, by a branch, or by an exception (JVMS 4.10.1.4, 4.10.1.6).
 */
#include "vm/loader/verifying/checker.h"

static const struct map_frame *frame_at(const struct checker *checker, uint32_t bci) {
    for (uint32_t low = 0, high = checker->frame_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (checker->frames[middle].bci == bci)
            return &checker->frames[middle];
        if (checker->frames[middle].bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* A way into a frame. `fault` is a format that takes the frame's bci. */
struct edge {
    const struct map_frame *target;
    const char *fault;
};

static bool check_slots(struct checker *checker, struct edge edge, const vtype *slots, uint32_t count,
                        const struct slot_list *wanted) {
    for (; wanted != NULL; wanted = wanted->below) {
        if (!is_assignable(checker, slots[--count], wanted->type)) {
            checker_reject(checker, edge.fault, edge.target->bci);
            return checker_explain(checker, slots == checker->locals ? "locals" : "stack", count, slots[count],
                                   wanted->type);
        }
    }
    return true;
}

static bool check_edge(struct checker *checker, struct edge edge, const vtype *stack, uint32_t stack_depth) {
    const struct map_frame *target = edge.target;
    if (stack_depth != target->stack_depth || (checker->this_is_uninitialized && !target->this_is_uninitialized))
        return checker_reject(checker, edge.fault, target->bci);
    return check_slots(checker, edge, checker->locals, target->local_count, target->locals) &&
           check_slots(checker, edge, stack, stack_depth, target->stack);
}

static void copy_slots(vtype *slots, uint32_t count, const struct slot_list *list) {
    for (; list != NULL; list = list->below)
        slots[--count] = list->type;
}

bool frames_enter(struct checker *checker, const struct map_frame *frame, bool is_fallen_into) {
    if (is_fallen_into && !check_edge(checker, (struct edge){frame, "Instruction type does not match stack map"},
                                      checker->stack, checker->stack_depth))
        return false;
    for (uint32_t i = frame->local_count; i < checker->local_count; i++)
        checker->locals[i] = VTYPE_TOP;
    copy_slots(checker->locals, checker->local_count = frame->local_count, frame->locals);
    copy_slots(checker->stack, checker->stack_depth = frame->stack_depth, frame->stack);
    checker->this_is_uninitialized = frame->this_is_uninitialized;
    checker->handlers_are_stale = true;
    return true;
}

bool frames_check_branch(struct checker *checker, int32_t target_bci) {
    const struct map_frame *target = frame_at(checker, target_bci);
    if (target == NULL)
        return checker_reject(checker, "Expecting a stackmap frame at branch target %d", target_bci);
    return check_edge(checker, (struct edge){target, "Inconsistent stackmap frames at branch target %u"},
                      checker->stack, checker->stack_depth);
}

vtype checker_catch_type(const struct checker *checker, const struct handler_info *handler) {
    return handler->catch_type == 0 ? VTYPE_THROWABLE : checker_class_at(checker, handler->catch_type);
}

bool frames_check_handlers(struct checker *checker) {
    for (unsigned i = 0; i < checker->method->handler_count; i++) {
        const struct handler_info *handler = &checker->method->handlers[i];
        if (checker->bci < handler->start_bci || checker->bci >= handler->end_bci)
            continue;
        const struct map_frame *target = frame_at(checker, handler->handler_bci);
        if (target == NULL)
            return checker_reject(checker, "Expecting a stackmap frame at branch target %u", handler->handler_bci);
        vtype exception = checker_catch_type(checker, handler);
        if (!check_edge(checker, (struct edge){target, "Stack map does not match the one at exception handler %u"},
                        &exception, 1))
            return false;
    }
    checker->handlers_are_stale = false;
    return true;
}
