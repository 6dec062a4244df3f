#include "vm/instruments/compiler_totals.h"

#include "vm/base/clock.h"
#include "vm/base/memory.h"
#include "vm/instruments/hardware.h"

#include <pthread.h>

struct compiler_totals compiler_totals = {.mode = "interpreted"};

static pthread_t compiler_thread;
static _Atomic bool has_thread;

void compiler_totals_note_thread(void) {
    CHECK(!has_thread);
    compiler_thread = pthread_self();
    has_thread = true;
    hardware_leave_out_compiler();
}

uint64_t compiler_totals_cpu_ns(void) {
    return has_thread ? clock_cpu_ns_of(compiler_thread) : 0;
}
