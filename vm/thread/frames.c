/* Walking a Java stack. */
#include "vm/thread/frames.h"

/* Moves `anchor` to the first frame, from itself outwards, that is a method's. Returns its code, or NULL at the end. */
static const struct code *settle(struct frame_anchor *anchor) {
    for (; anchor->slots != NULL; *anchor = frame_caller(anchor->slots))
        if (frame_header(anchor->slots)->code != NULL)
            return frame_header(anchor->slots)->code;
    return NULL;
}

struct frame_cursor frames_begin(const struct thread *thread) {
    return (struct frame_cursor){.next = thread->stack.anchor};
}

bool frames_next(struct frame_cursor *cursor) {
    if (cursor->scope != 0) {
        const struct scope *inlined = &cursor->code->scopes[cursor->scope];
        cursor->scope = inlined->caller;
        cursor->bci = inlined->caller_bci;
    } else {
        cursor->code = settle(&cursor->next);
        if (cursor->code == NULL)
            return false;
        const struct site *site = code_site_at(cursor->code, cursor->next.pc);
        cursor->scope = site->scope;
        cursor->bci = site->bci;
        cursor->slots = cursor->next.slots;
        cursor->next = frame_caller(cursor->next.slots);
    }
    cursor->method = cursor->code->scopes[cursor->scope].method;
    return true;
}

void frames_visit_roots(const struct thread *thread, slot_visitor *visit,
                        void (*keep)(void *context, struct class *class), void *context) {
    const struct code *code;
    for (struct frame_anchor frame = thread->stack.anchor; (code = settle(&frame)) != NULL;
         frame = frame_caller(frame.slots)) {
        const uint32_t *map = &code->maps[(size_t)(code_site_at(code, frame.pc) - code->sites) * code->map_words];
        for (uint32_t word = 0; word < code->map_words; word++)
            for (uint32_t bits = map[word]; bits != 0; bits &= bits - 1)
                visit(context, &frame.slots[word * 32 + __builtin_ctz(bits)].ref);
        /* Inlined methods are of classes that outlive this one. */
        if (code->method->holder->is_unloadable && keep != NULL)
            keep(context, code->method->holder);
    }
}
