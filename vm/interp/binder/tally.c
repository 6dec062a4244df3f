/* Counting executed instructions. */
#include "vm/interp/binder/tally.h"

#include "vm/base/files.h"
#include "vm/interp/interpreter.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct entry {
    const char *text;
    unsigned form;
    const uint64_t *count; /* a counter's; for the others it is NULL */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct entry) entries; /* a NULL text ends a method */

void tally_initialize(void) {
    if (interpreter_options.tally_path != NULL)
        file_check_creatable("-XX:TranslatorTally", interpreter_options.tally_path);
}

static bool is_tallied(const struct draft *draft) {
    return interpreter_options.tally_path != NULL && draft->plan->tier != TIER_PROFILING;
}

void tally_insert_counters(struct draft *draft) {
    if (!is_tallied(draft))
        return;
    size_t count = draft->ops.count;
    const struct draft_op *old = arena_copy(&draft->translation->arena, draft->ops.items, count * sizeof *old);
    draft->ops.count = 0;
    bool is_due = true;
    for (const struct draft_op *op = old; op < old + count; op++) {
        if (is_due && draft_takes_space(op) && op->kind != DO_count_loop) {
            VECTOR_PUSH(&draft->ops, (struct draft_op){.kind = DO_tally, .written = NO_SLOT, .insn = op->insn});
            is_due = false;
        }
        VECTOR_PUSH(&draft->ops, *op);
        is_due |= op->kind == DO_label || (draft_traits(op) & JUMPS);
    }
}

static void write_tally(void) {
    FILE *out = fopen(interpreter_options.tally_path, "w");
    if (out == NULL)
        refuse("cannot write %s: %s", interpreter_options.tally_path, strerror(errno));
    pthread_mutex_lock(&lock);
    for (const struct entry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (entry->count != NULL)
            fprintf(out, "#%" PRIu64 " ", *entry->count);
        else if (entry->text != NULL)
            fprintf(out, "%s:%u ", entry->text, entry->form);
        else
            fputc('\n', out);
    }
    pthread_mutex_unlock(&lock);
    fclose(out);
}

void tally_describe(const struct draft *draft, const struct choice *choices, const uint32_t *offsets,
                    const struct code *code) {
    const struct method *method = draft->translation->method;
    if (!is_tallied(draft) || method->holder->is_unloadable) /* Its counters would not last until exit. */
        return;
    pthread_mutex_lock(&lock);
    if (entries.count == 0)
        atexit(write_tally);
    VECTOR_PUSH(&entries, (struct entry){text_format("%s.%s", method->holder->external_name, method->name->text),
                                         draft->plan->generation});
    for (size_t i = 0; i < draft->ops.count; i++) {
        const struct draft_op *op = &draft->ops.items[i];
        const struct op *placed = op_at(code_first_op(code), offsets[i]);
        if (op_infos[op->kind].size_bytes != 0)
            VECTOR_PUSH(&entries, (struct entry){op->is_linked_later ? "unlinked" : op_infos[op->kind].name,
                                                 choices[i].form, op->kind == DO_tally ? &placed->count : NULL});
    }
    VECTOR_PUSH(&entries, (struct entry){0});
    pthread_mutex_unlock(&lock);
}
