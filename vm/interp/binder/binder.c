/* One binding, from start to finish. */
#include "vm/interp/binder/draft.h"
#include "vm/interp/binder/selection.h"
#include "vm/interp/binder/tally.h"
#include "vm/interp/interpreter.h"

void binder_initialize(void) {
    selection_initialize(interpreter_options.fuses);
    tally_initialize();
}

const struct code *bind_translation(struct translation *translation, const struct binding_plan *plan) {
    struct draft draft = {
        .translation = translation,
        .plan = plan,
        .label_count = (uint32_t)translation->blocks.count,
        .frame_slots = translation->slot_count + translation->scratch_count,
    };
    draft_lower(&draft);
    draft_optimize(&draft);
    tally_insert_counters(&draft);
    const struct code *code = draft_assemble(&draft);
    VECTOR_FREE(&draft.ops);
    VECTOR_FREE(&draft.loops);
    VECTOR_FREE(&draft.detours);
    return code;
}
