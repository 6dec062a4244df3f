/* Switching a method's entry points between its compiled and its interpreted code. A compiled caller goes through
 * `entry`, and an interpreted one through `code`. `code` leads to `entry` only while that is compiled, so the two never
 * send a call round in a circle. */
#include "vm/compiler/runtime/records.h"

#include "vm/base/clock.h"
#include "vm/interp/tiers.h"

#include <stdio.h>

/* After each retirement the method waits twice as long in the interpreter, so one that never settles costs little. */
enum { FIRST_WAIT_SHARE = 8, MAX_WAIT_DOUBLINGS = 14 };

pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
size_t retired_bytes;

struct method_record *record_of(const struct method *method) {
    struct profile *profile = method_profile(method);
    if (profile->record == NULL)
        profile->record = class_metadata_new(method->holder, sizeof *profile->record);
    return profile->record;
}

struct compiled_code *record_loop_code(const struct method_record *record, uint32_t insn) {
    struct compiled_code *code = record->loops;
    while (code != NULL && code->loop_insn != insn)
        code = code->next_loop;
    return code;
}

uint32_t record_node_count(const struct method *method) {
    const struct profile *profile = method_profile(method);
    pthread_mutex_lock(&records_lock);
    uint32_t count = profile == NULL || profile->record == NULL ? 0 : profile->record->node_count;
    pthread_mutex_unlock(&records_lock);
    return count;
}

void print_compilation(uint32_t id, const struct method *method, uint32_t loop_insn, const char *remark,
                       const char *detail) {
    if (!compiler_options.prints_compilations)
        return;
    printf("%7ju %4u %c%c%c     %s::%s (%u bytes)%s%s\n", (uintmax_t)(clock_uptime_ns() / NS_PER_MS), id,
           loop_insn == NO_LOOP ? ' ' : '%', method->access & ACC_SYNCHRONIZED ? 's' : ' ',
           method->info->handler_count != 0 ? '!' : ' ', method->holder->external_name, method->name->text,
           method->info->code_length, remark, detail);
    fflush(stdout);
}

void record_install(struct compiled_code *code, uint32_t node_count) {
    struct method *method = code->code.method;
    pthread_mutex_lock(&records_lock);
    struct method_record *record = record_of(method);
    if (code->loop_insn == NO_LOOP) {
        ASSERT(record->code == NULL);
        record->code = code;
        record->node_count = node_count;
        __atomic_store_n(&method->entry, code->code.start, __ATOMIC_RELEASE);
        __atomic_store_n(&method->code, tiers_compiler->entry_code, __ATOMIC_RELEASE);
    } else {
        code->next_loop = record->loops;
        record->loops = code;
        method_profile(method)->countdown = 0; /* The frame that asked for it moves at its next turn. */
    }
    pthread_mutex_unlock(&records_lock);
}

static void unlink_code(struct method_record *record, struct compiled_code *code) {
    struct method *method = code->code.method;
    if (code == record->code) {
        record->code = NULL;
        __atomic_store_n(&method->code, method_profile(method)->code, __ATOMIC_RELEASE);
        __atomic_store_n(&method->entry, code_interpreter_entry, __ATOMIC_RELEASE);
        return;
    }
    struct compiled_code **link = &record->loops;
    while (*link != code)
        link = &(*link)->next_loop;
    *link = code->next_loop;
}

void record_retire(struct compiled_code *code, const char *reason) {
    struct method *method = code->code.method;
    pthread_mutex_lock(&records_lock);
    if (!code->is_retired) {
        struct method_record *record = record_of(method);
        code->is_retired = true;
        retired_bytes += code->size_bytes;
        unlink_code(record, code);
        unsigned doublings =
            record->retirement_count < MAX_WAIT_DOUBLINGS ? record->retirement_count++ : MAX_WAIT_DOUBLINGS;
        int64_t wait = (int64_t)(tiers_compiler->first_countdown / FIRST_WAIT_SHARE + 1) << doublings;
        method_profile(method)->countdown = wait < INT32_MAX ? (int32_t)wait : INT32_MAX;
        print_compilation(code->id, method, code->loop_insn, "   made not entrant: ", reason);
    }
    pthread_mutex_unlock(&records_lock);
}
