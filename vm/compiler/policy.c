/* When a method is compiled, and when a running loop moves to compiled code. Both follow from counts alone. */
#include "vm/compiler/compiler.h"

#include "vm/compiler/queue.h"
#include "vm/compiler/runtime/records.h"
#include "vm/compiler/runtime/slow_paths.h"
#include "vm/compiler/x86/stubs.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/interp/tiers.h"

#include <stdlib.h>

static _Atomic bool has_started_up;

void compiler_end_startup(void) {
    has_started_up = true;
}

/* A method that is passed over asks again when its countdown next ends. */
static void request(struct thread *self, struct method *method, uint32_t loop_insn) {
    if (has_started_up || !compiler_options.compiles_in_background)
        queue_request(self, method, loop_insn);
}

/* A loop that makes fewer turns for each call than the threshold will soon end, so compiling its method is enough. */
static bool is_long_running(const struct profile *profile, uint32_t turns) {
    return turns / (profile->call_count + 1) >= compiler_options.threshold;
}

static int32_t full_countdown(void) {
    return (int32_t)(compiler_options.threshold * PROFILE_CALL_WEIGHT);
}

static void on_hot_method(struct thread *self, struct method *method) {
    method_profile(method)->countdown = full_countdown();
    request(self, method, NO_LOOP);
}

/* Turns the interpreted frame at the anchor into a compiled one, if there is code for its loop. */
static const struct op *enter_loop(struct thread *self, struct method *method, uint32_t insn) {
    static const struct op op_enter_loop = {.run = stub_enter_loop};
    pthread_mutex_lock(&records_lock);
    const struct compiled_code *code = record_loop_code(record_of(method), insn);
    pthread_mutex_unlock(&records_lock);
    /* An exception that another thread has sent is for the interpreter to throw. */
    if (code == NULL || self->sent_exception != 0 || self->stack.anchor.slots + code->needed_slots > self->stack.end)
        return NULL;
    self->stack.anchor.pc = code->code.start;
    method_profile(method)->countdown = 0; /* The next call, if there is one, has the whole method compiled. */
    return &op_enter_loop;
}

static const struct op *on_hot_loop(struct thread *self, struct method *method, uint32_t insn, uint32_t turns) {
    struct profile *profile = method_profile(method);
    const struct op *entry = enter_loop(self, method, insn);
    if (entry != NULL)
        return entry;
    /* A frame that is still here although calls no longer are has been running for long. */
    bool is_stranded = __atomic_load_n(&method->entry, __ATOMIC_RELAXED) != code_interpreter_entry;
    bool replaces = compiler_options.replaces_on_stack && (is_long_running(profile, turns) || is_stranded);
    profile->countdown = full_countdown();
    if (turns < compiler_options.threshold && (is_stranded || profile->call_count <= 1))
        return NULL; /* This loop's profile is still thin. */
    request(self, method, replaces ? insn : NO_LOOP);
    return replaces ? enter_loop(self, method, insn) : NULL;
}

void compiler_initialize(void) {
    static struct compiler compiler = {
        .enter_from_c = stub_enter_from_c,
        .resume_thawed = stub_resume_thawed,
        .on_hot_method = on_hot_method,
        .on_hot_loop = on_hot_loop,
        .on_exception = compiled_catch,
    };
    commands_parse();
    if (!compiler_options.is_used)
        return;
    compiler.profiles_at_once = !compiler_options.interprets_first;
    compiler.first_countdown = compiler_options.interprets_first ? full_countdown() : 0;
    compiler.entry_code = threaded_stub_new(stub_enter_method);
    tiers_compiler = &compiler;
    code_interpreter_entry = (const char *)stub_call_interpreted;
    frame_return_to_compiled = (const char *)&ops_return_to_compiled[1];
    frame_return_to_interpreter = (const char *)stub_return_to_interpreter;
    compiler_totals.mode = compiler_options.interprets_first ? "mixed" : "compiled";
    compiler_totals.is_batch = !compiler_options.compiles_in_background;
    sweeper_initialize();
    if (compiler_options.writes_perf_map)
        atexit(write_perf_map);
}
