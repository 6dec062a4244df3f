#include "vm/instruments/watch/named_roots.h"

#include "vm/code/frames.h"
#include "vm/heap/access.h"
#include "vm/instruments/names.h"
#include "vm/instruments/watch/state.h"
#include "vm/instruments/watch/watched.h"
#include "vm/library/known.h"

enum { DEEPEST_FRAME = 200 };

/* javac keeps the names of locals only if it is given -g. One that is out of scope has no name. */
static char *local_name(const struct frame_cursor *frame, uint32_t local) {
    const struct method *method = frame->method;
    struct span rows = method->info->local_variables;
    for (size_t at = 0; at < rows.length; at += LOCAL_VARIABLE_BYTES) {
        struct local_variable row = local_variable_read(rows.bytes + at);
        if (row.slot == local && frame->bci - row.start_bci < row.length_bytes)
            return text_format("%s", method->holder->file->constants[row.name].utf8->text);
    }
    return local == 0 && !(method->access & ACC_STATIC) ? text_format("this") : text_format("#%u", local);
}

static void add_frame(named_root_list *roots, const struct thread *thread, const struct frame_cursor *frame) {
    struct method *method = frame->method;
    int line = method_info_line(method->info, frame->bci);
    for (uint32_t local = 0; local < method->info->max_locals; local++) {
        const narrow_ref *slot = frame_root_of(frame, (int32_t)local);
        struct object *target = slot != NULL ? object_now(root_peek(slot)) : NULL; /* A load barrier would move it. */
        if (target == NULL)
            continue;
        VECTOR_PUSH(roots, (struct named_root){.name = local_name(frame, local),
                                               .place = line < 0 ? text_format("%s", method->name->text)
                                                                 : text_format("%s, line %d", method->name->text, line),
                                               .thread = state_thread_name(thread),
                                               .target = target,
                                               .slot = slot});
    }
}

void named_roots_add_locals(named_root_list *roots, const struct thread *thread) {
    struct frame_cursor frame = frames_begin(thread);
    for (unsigned depth = 0; depth < DEEPEST_FRAME && frames_next(&frame); depth++)
        if (method_is_the_programs(frame.method))
            add_frame(roots, thread, &frame);
}

static const struct class *program_class_of_mirror(struct object *object) {
    if (object_class(object) != known.class_class)
        return NULL;
    const struct class *class = FIELD_AT(struct class *, object, known.class_pointer_offset);
    return class != NULL && class_is_the_programs(class) ? class : NULL;
}

static bool is_static_reference(const struct field *field) {
    return (field->access & ACC_STATIC) && field->type == TYPE_REF;
}

void named_roots_add_statics(named_root_list *roots, struct object *mirror) {
    const struct class *class = program_class_of_mirror(mirror);
    for (uint32_t i = 0; class != NULL && i < class->field_count; i++) {
        const struct field *field = &class->fields[i];
        const narrow_ref *slot = object_slot(mirror, field->offset_bytes);
        if (is_static_reference(field) && *slot != 0)
            VECTOR_PUSH(roots, (struct named_root){.name = text_format("%s", field->name->text),
                                                   .place = text_format("%s", class->external_name),
                                                   .target = object_now(*slot),
                                                   .slot = slot});
    }
}

const struct field *static_field_at(struct object *holder, const narrow_ref *slot) {
    const struct class *class = program_class_of_mirror(holder);
    for (uint32_t i = 0; class != NULL && i < class->field_count; i++)
        if (is_static_reference(&class->fields[i]) && object_slot(holder, class->fields[i].offset_bytes) == slot)
            return &class->fields[i];
    return NULL;
}

void named_roots_clear(named_root_list *roots) {
    for (size_t i = 0; i < roots->count; i++) {
        free(roots->items[i].name);
        free(roots->items[i].place);
        free(roots->items[i].thread);
    }
    VECTOR_FREE(roots);
}

void named_root_write(struct json *line, const char *name, const struct named_root *root) {
    json_open(line, name, '{');
    json_text(line, "name", root->name);
    json_text(line, "place", root->place);
    if (root->thread != NULL)
        json_text(line, "thread", root->thread);
    const struct watched *target = watched_at(root->target);
    if (target != NULL)
        json_number(line, "to", target->id);
    json_close(line, '}');
}

void named_roots_write(struct json *line, const named_root_list *roots) {
    json_open(line, "roots", '[');
    for (size_t i = 0; i < roots->count; i++)
        if (watched_at(roots->items[i].target) != NULL)
            named_root_write(line, NULL, &roots->items[i]);
    json_close(line, ']');
}
