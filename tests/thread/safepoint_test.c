/* Safepoints and handshakes, with threads that run C loops in place of Java. */
#include "vm/thread/safepoint.h"

#include "vm/thread/handshake.h"

#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { STACK_BYTES = 64 * 1024, WORKERS = 4, PAUSES = 100 };

static bool should_end, is_paused, ran_in_pause;
static uint64_t steps;
static sem_t ended, ready;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_SEQ_CST)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_SEQ_CST)

static int set_up(void **state) {
    (void)state;
    should_end = is_paused = ran_in_pause = false;
    steps = 0;
    return sem_init(&ended, 0, 0) | sem_init(&ready, 0, 0);
}

static void step(void) {
    if (LOAD(is_paused))
        STORE(ran_in_pause, true);
    __atomic_add_fetch(&steps, 1, __ATOMIC_SEQ_CST);
}

static void end(struct thread *self) {
    thread_detach(self);
    sem_post(&ended);
}

static void poll_in_loop(struct thread *self) {
    while (!LOAD(should_end)) {
        if (LOAD(self->poll_limit) == NULL)
            thread_poll(self);
        step();
    }
    end(self);
}

static void call_native_in_loop(struct thread *self) {
    while (!LOAD(should_end)) {
        thread_enter_safe(self);
        thread_leave_safe(self);
        step();
    }
    end(self);
}

static void *attach_in_loop(void *unused) {
    while (!LOAD(should_end)) {
        struct thread *self = thread_new(STACK_BYTES);
        thread_attach(self);
        step();
        thread_detach(self);
    }
    sem_post(&ended);
    return unused;
}

static void pause_once(struct thread *self) {
    world_stop(self);
    STORE(is_paused, true);
    sched_yield();
    STORE(is_paused, false);
    world_resume(self);
}

static void stop_in_loop(struct thread *self) {
    while (!LOAD(should_end)) {
        pause_once(self);
        step();
    }
    end(self);
}

static void start(void (*run)(struct thread *self)) {
    struct thread *self = thread_new(STACK_BYTES);
    thread_attach(self);
    assert_true(thread_start(thread_new(STACK_BYTES), run));
    thread_detach(self);
}

static void pause_while_workers_run(void) {
    for (int i = 0; i < PAUSES; i++) {
        for (uint64_t before = LOAD(steps); LOAD(steps) == before;)
            sched_yield();
        pause_once(NULL);
    }
    STORE(should_end, true);
    for (int i = 0; i < WORKERS; i++)
        sem_wait(&ended);
    assert_false(ran_in_pause);
    size_t count;
    threads_all(&count);
    assert_int_equal(count, 0);
}

static void test_no_thread_runs_in_a_pause(void **state) {
    (void)state;
    start(poll_in_loop);
    start(call_native_in_loop);
    start(stop_in_loop);
    pthread_t attacher;
    assert_int_equal(pthread_create(&attacher, NULL, attach_in_loop, NULL), 0);
    pause_while_workers_run();
    pthread_join(attacher, NULL);
}

/* What each worker of a handshake test has done. Its thread's `java` points at this. */
struct java_thread {
    struct thread *thread;
    uint64_t step_count, operation_count;
    bool is_held;
};

static struct java_thread records[WORKERS];

static void count_step(struct thread *self) {
    if (LOAD(self->java->is_held))
        STORE(ran_in_pause, true);
    __atomic_add_fetch(&self->java->step_count, 1, __ATOMIC_SEQ_CST);
}

static void count_between_polls(struct thread *self) {
    while (!LOAD(should_end)) {
        if (LOAD(self->poll_limit) == NULL)
            thread_poll(self);
        count_step(self);
        sched_yield();
    }
    end(self);
}

static void count_between_native_calls(struct thread *self) {
    while (!LOAD(should_end)) {
        thread_enter_safe(self);
        sched_yield();
        thread_leave_safe(self);
        count_step(self);
    }
    end(self);
}

static void stay_blocked(struct thread *self) {
    thread_enter_safe(self);
    sem_wait(&ready);
    thread_leave_safe(self);
    end(self);
}

static void start_counted(struct java_thread *record, void (*run)(struct thread *self)) {
    *record = (struct java_thread){.thread = thread_new(STACK_BYTES)};
    record->thread->java = record;
    assert_true(thread_start(record->thread, run));
}

static void end_workers(int count) {
    STORE(should_end, true);
    sem_post(&ready);
    for (int i = 0; i < count; i++)
        sem_wait(&ended);
    assert_false(ran_in_pause);
}

static void await_step(const struct java_thread *record) {
    for (uint64_t before = LOAD(record->step_count); LOAD(record->step_count) == before;)
        sched_yield();
}

static struct thread *thread_of(void *record) {
    return ((struct java_thread *)record)->thread;
}

static void test_held_thread_stands_still_while_another_runs(void **state) {
    (void)state;
    start_counted(&records[0], count_between_polls);
    start_counted(&records[1], count_between_native_calls);
    for (int i = 0; i < PAUSES; i++) {
        struct java_thread *held = &records[i % 2], *other = &records[1 - i % 2];
        assert_ptr_equal(handshake_hold(NULL, thread_of, held), held->thread);
        STORE(held->is_held, true);
        await_step(other);
        STORE(held->is_held, false);
        handshake_release();
    }
    end_workers(2);
}

static void count_operation(void *context, struct thread *thread) {
    (void)context;
    if (thread->java == NULL)
        return;
    STORE(thread->java->is_held, true);
    sched_yield();
    thread->java->operation_count++;
    STORE(thread->java->is_held, false);
}

static void test_operation_runs_once_for_each_thread_and_never_beside_it(void **state) {
    (void)state;
    start_counted(&records[0], count_between_polls);
    start_counted(&records[1], count_between_native_calls);
    start_counted(&records[2], stay_blocked);
    pthread_t attacher;
    assert_int_equal(pthread_create(&attacher, NULL, attach_in_loop, NULL), 0);
    for (int round = 1; round <= PAUSES; round++) {
        handshake_all(NULL, count_operation, NULL);
        for (int i = 0; i < 3; i++)
            assert_int_equal(records[i].operation_count, round);
    }
    end_workers(4);
    pthread_join(attacher, NULL);
}

static void end_when_asked(struct thread *self) {
    sem_post(&ready);
    while (LOAD(self->poll_limit) != NULL)
        sched_yield();
    end(self);
}

static void test_handshake_does_not_wait_for_a_thread_that_ends(void **state) {
    (void)state;
    start_counted(&records[0], end_when_asked);
    sem_wait(&ready);
    assert_null(handshake_hold(NULL, thread_of, &records[0]));
    handshake_release();
    start_counted(&records[1], end_when_asked);
    sem_wait(&ready);
    handshake_all(NULL, count_operation, NULL);
    assert_int_equal(records[1].operation_count, 0);
    end_workers(2);
}

static void wait_for_signal(struct thread *self) {
    thread_lock(self, &mutex);
    sem_post(&ready);
    while (!should_end)
        thread_wait(self, &condition, &mutex);
    step();
    pthread_mutex_unlock(&mutex);
    end(self);
}

static void test_thread_woken_in_a_pause_leaves_its_mutex_free(void **state) {
    (void)state;
    start(wait_for_signal);
    sem_wait(&ready);
    world_stop(NULL);
    for (int i = 0; i < PAUSES; i++) {
        pthread_mutex_lock(&mutex);
        should_end = true;
        pthread_cond_signal(&condition);
        pthread_mutex_unlock(&mutex);
        sched_yield();
    }
    assert_int_equal(LOAD(steps), 0);
    world_resume(NULL);
    sem_wait(&ended);
    assert_int_equal(LOAD(steps), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_no_thread_runs_in_a_pause, set_up),
        cmocka_unit_test_setup(test_held_thread_stands_still_while_another_runs, set_up),
        cmocka_unit_test_setup(test_operation_runs_once_for_each_thread_and_never_beside_it, set_up),
        cmocka_unit_test_setup(test_handshake_does_not_wait_for_a_thread_that_ends, set_up),
        cmocka_unit_test_setup(test_thread_woken_in_a_pause_leaves_its_mutex_free, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
