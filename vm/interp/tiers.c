/* Moving methods, and running frames, from tier to tier. Threads may race to make a method's next code; the first to
 * finish wins. */
#include "vm/interp/tiers.h"

#include "vm/base/clock.h"
#include "vm/interp/binder/binder.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/slow_paths.h"

/* Hot code is made again when parts that were unresolved turn out to run often, but only so many times. */
enum { LAST_GENERATION = 6 };

const struct compiler *tiers_compiler;

static uint64_t translation_ns; /* relaxed: only a statistic */

uint64_t interpreter_translation_ns(void) {
    return __atomic_load_n(&translation_ns, __ATOMIC_RELAXED);
}

static int32_t countdown_for(unsigned generation) {
    return generation == LAST_GENERATION ? INT32_MAX : (int32_t)(interpreter_options.threshold << generation);
}

static struct profile *profile_new(const struct translation *translation) {
    const struct method *method = translation->method;
    size_t size_bytes = sizeof(struct profile) + translation->counter_count * sizeof(uint32_t);
    struct profile *profile = class_metadata_new(method->holder, size_bytes + method->info->code_length + 1);
    profile->history = (uint8_t *)profile + size_bytes;
    profile->countdown = tiers_compiler->first_countdown;
    return profile;
}

/* For profiling code, it makes `plan->profile` too. */
static const struct code *make_code(struct method *method, struct binding_plan *plan) {
    uint64_t start_ns = clock_monotonic_ns();
    struct translation translation;
    const struct code *code = NULL;
    if (translate(method, &translation)) {
        if (plan->tier == TIER_PROFILING)
            plan->profile = profile_new(&translation);
        code = bind_translation(&translation, plan);
    }
    translation_free(&translation);
    __atomic_fetch_add(&translation_ns, clock_monotonic_ns() - start_ns, __ATOMIC_RELAXED);
    return code;
}

static const struct code *current_code(const struct method *method) {
    return __atomic_load_n(&method->code, __ATOMIC_ACQUIRE); /* pairs with the release in `replace` */
}

static void replace(struct method *method, const struct code *old, const struct code *fresh) {
    if (fresh != NULL)
        __atomic_compare_exchange_n(&method->code, &old, fresh, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

struct profile *tiers_profile(struct method *method) {
    if (method_profile(method) == NULL) {
        struct binding_plan plan = {.tier = TIER_PROFILING, .countdown = INT32_MAX};
        const struct code *code = make_code(method, &plan);
        if (code == NULL)
            return NULL;
        plan.profile->code = code;
        struct profile *none = NULL;
        __atomic_compare_exchange_n(&method->profile, &none, plan.profile, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    }
    struct profile *profile = method_profile(method);
    const struct code *old = current_code(method);
    if (old == code_untranslated || (old != tiers_compiler->entry_code && threaded_code_of(old)->tier == TIER_FIRST))
        replace(method, old, profile->code);
    return profile;
}

static bool has_bytecode(const struct method *method) {
    return method->info->code != NULL && method->linker == LINKER_NONE;
}

const struct code *tiers_first_code(struct method *method) {
    if (tiers_compiler != NULL && tiers_compiler->profiles_at_once && has_bytecode(method))
        tiers_profile(method);
    if (current_code(method) == code_untranslated)
        replace(method, code_untranslated,
                make_code(method, &(struct binding_plan){.tier = TIER_FIRST, .countdown = countdown_for(0)}));
    const struct code *code = current_code(method);
    return code == code_untranslated ? NULL : code;
}

static void make_hot_code(const struct threaded_code *old) {
    struct method *method = old->code.method;
    if (current_code(method) != &old->code || old->generation == LAST_GENERATION)
        return;
    struct binding_plan plan = {.tier = TIER_HOT, .generation = old->generation + 1, .previous = old};
    plan.countdown = countdown_for(plan.generation);
    replace(method, &old->code, make_code(method, &plan));
}

void tiers_stop_profiling(struct method *method) {
    make_hot_code(threaded_code_of(method_profile(method)->code));
}

OUT_OF_LINE void advance(const struct op *counter, const struct threaded_code *running) {
    if (running->tier == TIER_FIRST && tiers_compiler != NULL)
        tiers_profile(running->code.method);
    else if (running->tier != TIER_PROFILING)
        make_hot_code(running);
    ((struct op *)counter)->countdown =
        running->tier == TIER_PROFILING ? INT32_MAX : countdown_for(running->generation);
}

/* Runs the counter again, which has been wound up. */
HANDLER(slow_hot) {
    advance(pc, running_code(fp));
    GO(op_handler(pc), pc, fp, self, last);
}

/* Moves the frame to the method's newest interpreted code. `head` starts a loop; returns the op that starts it now. */
OUT_OF_LINE const struct op *move_frame(const struct thread *thread, union value *fp, const struct op *head) {
    const struct threaded_code *running = running_code(fp);
    const struct code *newest = current_code(running->code.method);
    if (tiers_compiler != NULL && newest == tiers_compiler->entry_code)
        newest = method_profile(running->code.method)->code;
    for (uint32_t i = 0; i < running->loop_count && fp + newest->frame_slots <= thread->stack.end; i++)
        if (running->code.start + running->loops[i].offset_bytes == (const char *)head) {
            frame_header(fp)->code = newest;
            return op_at(code_first_op(newest), threaded_code_of(newest)->loops[i].offset_bytes);
        }
    return head;
}

HANDLER(slow_hot_loop) {
    advance(pc, running_code(fp));
    pc = move_frame(self, fp, pc);
    GO(op_handler(pc), pc, fp, self, last);
}

/* The op is the method's first, so its site is the entry's, and the call can start again in compiled code. */
HANDLER(slow_compile) {
    struct method *method = frame_header(fp)->code->method;
    self->stack.anchor = (struct frame_anchor){fp, (const char *)pc};
    tiers_compiler->on_hot_method(self, method);
    if (current_code(method) == tiers_compiler->entry_code)
        pc = code_first_op(tiers_compiler->entry_code);
    else
        pc = op_at(pc, SIZE_OF_profile_entry);
    GO(op_handler(pc), pc, fp, self, (uintptr_t)method);
}

HANDLER(slow_compile_loop) {
    self->stack.anchor = (struct frame_anchor){fp, (const char *)pc};
    const struct op *next = tiers_compiler->on_hot_loop(self, frame_header(fp)->code->method, pc->insn, *pc->counter);
    if (next == NULL && (next = move_frame(self, fp, pc)) == pc)
        next = op_at(pc, SIZE_OF_profile_loop);
    GO(op_handler(next), next, fp, self, last);
}

HANDLER(slow_new_class) {
    const struct object *object = ref_decode(fp[pc->slots[0]].ref);
    struct class_profile *seen = pc->classes;
    unsigned row = seen->classes[0] != 0;
    if (class_outlives(object_class(object), frame_header(fp)->code->method->holder)) {
        seen->classes[row] = object_class_index(object);
        seen->counts[row] = 1;
    } else {
        seen->other_count++;
    }
    pc = op_at(pc, SIZE_OF_count_class);
    GO(op_handler(pc), pc, fp, self, last);
}

static HANDLER(resume) {
    const struct resume_point *point = (const struct resume_point *)last;
    pc = op_at(code_first_op(frame_header(fp)->code), point->start_bytes);
    TAIL_CALL(op_handler(pc), pc, fp, self, fp[point->carried[CARRIER_BITS]].bits, fp[point->carried[CARRIER_f]].f,
              fp[point->carried[CARRIER_d]].d);
}

static HANDLER(enter) {
    pc = code_first_op(frame_header(fp)->code);
    GO(slow_enter, pc, fp, self, last);
}

const struct op op_resume = {.run = resume}, op_enter = {.run = enter}, op_unwind = {.run = slow_unwind};
