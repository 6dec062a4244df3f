/* A method is translated when first called, and counts its calls, loops and receivers as it runs. When a counter runs
 * out it is translated again, using what is resolved and seen by then; parts that were still cold keep their counters.
 * Old translations stay valid, since what they assume is guarded, so frames that are running them simply carry on. */
#include "vm/interp/tiers.h"

#include "vm/base/clock.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/slow_paths.h"
#include "vm/interp/translate/translate.h"

static uint64_t translation_ns; /* relaxed: only a statistic */

uint64_t interpreter_translation_ns(void) {
    return __atomic_load_n(&translation_ns, __ATOMIC_RELAXED);
}

/* Threads may race to translate; the first to finish wins. */
static const struct code *replace(struct method *method, const struct code *old) {
    const struct code *code = __atomic_load_n(&method->code, __ATOMIC_ACQUIRE);
    if (code != old)
        return code;
    uint64_t start_ns = clock_monotonic_ns();
    const struct code *fresh = translate(method, old == code_untranslated ? NULL : old);
    __atomic_fetch_add(&translation_ns, clock_monotonic_ns() - start_ns, __ATOMIC_RELAXED);
    if (fresh == NULL)
        return NULL;
    return __atomic_compare_exchange_n(&method->code, &code, fresh, false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE) ? fresh
                                                                                                               : code;
}

const struct code *tiers_first_code(struct method *method) {
    return replace(method, code_untranslated);
}

OUT_OF_LINE const struct code *retranslate(const struct op *counter, const struct code *running) {
    const struct code *code = replace(running->method, running);
    ((struct op *)counter)->k = code == NULL ? INT32_MAX : translator_countdown(running->generation);
    return code;
}

/* Runs the counter again, which has been wound up. */
HANDLER(slow_hot) {
    retranslate(pc, frame_header(fp)->code);
    GO(op_handler(pc), pc, fp, self, last);
}

/* Moves this frame to the newer code. r[0] is the loop's bytecode index. */
HANDLER(slow_hot_loop) {
    const struct code *code = retranslate(pc, frame_header(fp)->code);
    for (uint32_t i = 0; code != NULL && i < code->loop_count && fp + code->frame_slots <= self->stack.end; i++)
        if (code->loops[i].bci == pc->r[0]) {
            frame_header(fp)->code = code;
            pc = op_at((const struct op *)code->instructions, code->loops[i].offset_bytes);
            break;
        }
    GO(op_handler(pc), pc, fp, self, last);
}

HANDLER(slow_new_receiver) {
    anchor_at(self, pc, fp);
    const struct code *code = frame_header(fp)->code;
    const struct site *site = code_site_at(code, self->stack.anchor.pc);
    const struct method *caller = code->scopes[site->scope].method;
    const struct object *receiver = ref_decode(fp[pc->r[0]].ref);
    bool is_only = pc->cell->receiver == 0 && class_outlives(object_class(receiver), caller->holder);
    pc->cell->receiver = is_only ? object_class_index(receiver) : PROFILE_MANY;
    GO(op_handler(pc), pc, fp, self, last);
}
