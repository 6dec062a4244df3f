/* Walking a Java stack. */
#include "vm/code/frames.h"

#include "vm/code/state.h"

const char *frame_return_to_compiled, *frame_return_to_interpreter;
uint32_t (*frame_slot_of_local)(struct method *method, int32_t local);

/* Moves `anchor` to the first frame, from itself outwards, that is a method's. Returns its code, or NULL at the end. */
static const struct code *settle(struct frame_anchor *anchor) {
    for (; anchor->slots != NULL; *anchor = frame_caller(*anchor)) {
        const struct code *code = frame_code(*anchor);
        if (code != NULL)
            return code;
    }
    return NULL;
}

/* The frames of a gap end at the mark that led to them. */
static const struct code *settle_with_gaps(struct frame_cursor *cursor) {
    while (cursor->next.slots != NULL && frame_code(cursor->next) == NULL) {
        struct frame_gap *gap = frame_header(cursor->next.slots)->gap;
        if (gap != NULL && gap != cursor->gap) {
            cursor->gap = gap;
            cursor->next = gap->fill(gap);
        } else {
            cursor->next = frame_caller(cursor->next);
        }
    }
    return cursor->next.slots == NULL ? NULL : frame_code(cursor->next);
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
        cursor->code = settle_with_gaps(cursor);
        if (cursor->code == NULL || cursor->next.slots == cursor->floor)
            return false;
        cursor->site = code_site_at(cursor->code, cursor->next.pc);
        cursor->scope = cursor->site->scope;
        cursor->bci = cursor->site->bci;
        cursor->slots = cursor->next.slots;
        cursor->next = frame_caller(cursor->next);
    }
    cursor->method = cursor->code->scopes[cursor->scope].method;
    return true;
}

const narrow_ref *frame_root_of(const struct frame_cursor *cursor, int32_t local) {
    const struct code *code = cursor->code;
    uint32_t slot = frame_slot_of_local(cursor->method, local);
    if (code->states == NULL) {
        bool is_held = slot / 32 < code->map_words && (code_map_of(code, cursor->site)[slot / 32] >> slot % 32 & 1);
        return is_held ? &cursor->slots[slot].ref : NULL;
    }
    const struct state_entry *head = &code->states[cursor->site->state];
    for (uint32_t scope = cursor->site->scope; scope != cursor->scope; scope = code->scopes[scope].caller)
        head = state_next_head(head);
    for (const struct state_entry *entry = head + 1; entry < state_next_head(head); entry++) {
        struct place place = entry->value.place;
        if (entry->value.target == slot && place.kind == PLACE_SLOT && place.is_reference)
            return &cursor->slots[place.index].ref;
        if (entry->value.target == slot && place.kind == PLACE_OBJECT)
            return code->objects[place.index];
    }
    return NULL;
}

void frames_visit_roots(const struct thread *thread, slot_visitor *visit,
                        void (*keep)(void *context, struct class *class), void *context) {
    const struct code *code;
    for (struct frame_anchor frame = thread->stack.anchor; (code = settle(&frame)) != NULL; frame = frame_caller(frame))
        frame_visit_roots(frame, code, code_site_at(code, frame.pc), visit, keep, context);
}
