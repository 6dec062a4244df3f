/* Background threads are not mutators and have no roots, so they stop by a gate of their own, after the mutators. */
#include "vm/heap/background.h"

#include "vm/base/clock.h"
#include "vm/base/memory.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause_count.h"
#include "vm/heap/reservation.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* The lock guards the count and each change of the request, which working threads also read without it. */
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_idle = PTHREAD_COND_INITIALIZER, opened = PTHREAD_COND_INITIALIZER;
static unsigned working_count;
bool background_stop_requested;

static _Thread_local bool is_working;
static _Thread_local struct concurrent_record phase; /* until it ends, `cpu_ns` is the clock's reading to subtract */

struct launch {
    char name[16]; /* the kernel's limit */
    void (*run)(void *context);
    void *context;
};

static void *thread_main(void *argument) {
    struct launch launch = *(struct launch *)argument;
    free(argument);
    pthread_setname_np(pthread_self(), launch.name);
    /* So that an overflow of the stack, as by recursive marking, can be reported. */
    stack_t signal_stack = {.ss_sp = pages_new(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
    sigaltstack(&signal_stack, NULL);
    launch.run(launch.context);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(signal_stack.ss_sp, signal_stack.ss_size);
    return NULL;
}

void background_start_thread(const char *name, void (*run)(void *context), void *context) {
    struct launch *launch = memory_new(sizeof *launch);
    *launch = (struct launch){.run = run, .context = context};
    snprintf(launch->name, sizeof launch->name, "%s", name);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, thread_main, launch);
    if (error != 0)
        refuse("cannot start the collector's thread \"%s\": %s", name, strerror(error));
    pthread_detach(thread);
}

void background_work_begin(void) {
    pthread_mutex_lock(&gate);
    while (background_stop_requested)
        pthread_cond_wait(&opened, &gate);
    working_count++;
    is_working = true;
    pthread_mutex_unlock(&gate);
}

void background_work_end(void) {
    pthread_mutex_lock(&gate);
    CHECK(working_count > 0);
    is_working = false;
    bool is_last = --working_count == 0;
    pthread_mutex_unlock(&gate);
    if (is_last)
        pthread_cond_signal(&all_idle);
}

void background_require_idle(const char *function) {
    if (is_working || thread_current() != NULL)
        fatal("`%s` is for a background thread that is not working: a pause could wait for this one for ever",
              function);
}

void background_work_yield(void) {
    if (!__atomic_load_n(&background_stop_requested, __ATOMIC_RELAXED))
        return;
    background_work_end();
    background_work_begin();
}

void background_stop(void) {
    pthread_mutex_lock(&gate);
    __atomic_store_n(&background_stop_requested, true, __ATOMIC_RELAXED);
    while (working_count > 0)
        pthread_cond_wait(&all_idle, &gate);
    pthread_mutex_unlock(&gate);
}

void background_resume(void) {
    pthread_mutex_lock(&gate);
    __atomic_store_n(&background_stop_requested, false, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&gate);
    pthread_cond_broadcast(&opened);
}

void background_discount(uint64_t cpu_ns) {
    phase.cpu_ns += cpu_ns;
}

void background_phase_begin(const char *name) {
    phase = (struct concurrent_record){
        .id = pause_latest_id(), .name = name, .start_ns = clock_uptime_ns(), .cpu_ns = clock_thread_cpu_ns()};
    OBSERVERS_NOTIFY(concurrent_begins);
}

const char *background_phase_name(void) {
    return phase.name;
}

void background_phase_end(void) {
    if (phase.name == NULL)
        fatal("concurrent_end was called on a thread that had not called concurrent_begin");
    phase.duration_ns = clock_uptime_ns() - phase.start_ns;
    phase.cpu_ns = clock_thread_cpu_ns() - phase.cpu_ns;
    OBSERVERS_NOTIFY(concurrent_recorded, &phase);
    phase.name = NULL;
}
