/* The fields here are volatile, and the library's side of each exchange counts on sequential consistency. */
#include "vm/runtime/virtual_thread.h"

#include "vm/heap/roots.h"
#include "vm/thread/safepoint.h"

/* Never held across a safepoint. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_unblocked = PTHREAD_COND_INITIALIZER;
static narrow_ref *first_unblocked; /* a root, made on first use */

static int32_t *state_field(struct object *thread_object) {
    return &FIELD_AT(int32_t, thread_object, known.vthread_state_offset);
}

static uint8_t *notified_field(struct object *thread_object) {
    return &FIELD_AT(uint8_t, thread_object, known.vthread_notified_offset);
}

bool virtual_thread_is_running(struct object *thread_object) {
    return __atomic_load_n(state_field(thread_object), __ATOMIC_SEQ_CST) == VTHREAD_RUNNING;
}

enum thread_status virtual_thread_status(struct object *thread_object) {
    switch (__atomic_load_n(state_field(thread_object), __ATOMIC_SEQ_CST) & ~VTHREAD_SUSPENDED) {
    case VTHREAD_NEW:
        return THREAD_NEW;
    case VTHREAD_PARKED:
        return THREAD_PARKED;
    case VTHREAD_TIMED_PARKED:
        return THREAD_PARKED_TIMED;
    case VTHREAD_BLOCKING:
    case VTHREAD_BLOCKED:
        return THREAD_BLOCKED;
    case VTHREAD_WAIT:
        return THREAD_WAITING;
    case VTHREAD_TIMED_WAIT:
        return THREAD_WAITING_TIMED;
    case VTHREAD_TERMINATED:
        return THREAD_TERMINATED;
    default:
        return THREAD_RUNNABLE;
    }
}

void virtual_thread_begin_blocking(struct object *thread_object) {
    __atomic_store_n(state_field(thread_object), VTHREAD_BLOCKING, __ATOMIC_SEQ_CST);
}

void virtual_thread_begin_waiting(struct object *thread_object, int64_t timeout_ms) {
    FIELD_AT(int64_t, thread_object, known.vthread_timeout_offset) = timeout_ms;
    __atomic_store_n(notified_field(thread_object), false, __ATOMIC_SEQ_CST);
    __atomic_store_n(state_field(thread_object), timeout_ms == 0 ? VTHREAD_WAITING : VTHREAD_TIMED_WAITING,
                     __ATOMIC_SEQ_CST);
}

/* In any other state the library is busy with the thread, and looks at `notified` when it has finished. */
void virtual_thread_notify(struct object *thread_object) {
    __atomic_store_n(notified_field(thread_object), true, __ATOMIC_SEQ_CST);
    int32_t state = __atomic_load_n(state_field(thread_object), __ATOMIC_SEQ_CST);
    if (state == VTHREAD_WAIT || state == VTHREAD_TIMED_WAIT)
        __atomic_compare_exchange_n(state_field(thread_object), &state, VTHREAD_BLOCKED, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
}

static struct object *first_in_list(void) {
    if (first_unblocked == NULL)
        first_unblocked = root_new(ROOT_STRONG, NULL);
    return root_load(first_unblocked);
}

void virtual_thread_unblock(struct mutator *mutator, struct object *thread_object) {
    if (__atomic_exchange_n(&FIELD_AT(uint8_t, thread_object, known.vthread_is_listed_offset), true, __ATOMIC_SEQ_CST))
        return;
    pthread_mutex_lock(&lock);
    field_store_ref(mutator, thread_object, known.vthread_next_offset, first_in_list());
    root_set(first_unblocked, thread_object);
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&has_unblocked);
}

struct object *virtual_threads_take_unblocked(struct thread *self) {
    pthread_mutex_lock(&lock);
    while (first_in_list() == NULL)
        thread_wait(self, &has_unblocked, &lock);
    struct object *first = first_in_list();
    root_set(first_unblocked, NULL);
    pthread_mutex_unlock(&lock);
    return first;
}
