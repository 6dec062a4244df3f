/* A thread's memory: one mapping holds its record, its Java stack, its handles and a stack for reporting a crash.
 * It is backed as it is touched. */
#include "vm/thread/thread.h"

#include "vm/base/vector.h"
#include "vm/thread/handshake.h"
#include "vm/thread/safepoint.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RECORD_BYTES = 1024,
    HANDLE_SLOTS = 64 * 1024, /* before the overflow */
    /* The JDK's native methods have 64 KB buffers on the stack, and throwing may load and translate classes. */
    C_STACK_HEADROOM_BYTES = 192 * 1024,
    C_STACK_MIN_BYTES = 1024 * 1024,
    SPARE_LIMIT = 16,
    SPARE_MAX_STACK_BYTES = 2 * 1024 * 1024,
};
_Static_assert(sizeof(struct thread) <= RECORD_BYTES, "the record must end before the stack begins");

__thread struct thread *thread_of_pthread __attribute__((tls_model("initial-exec")));

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct thread *) list; /* guarded by list_lock; changes only while no pause is under way */

/* Mappings of ended threads, which spare the next ones their page faults. */
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *spares[SPARE_LIMIT];
static size_t spare_count;

static size_t handles_offset_bytes(size_t stack_bytes) {
    return RECORD_BYTES + stack_bytes + STACK_RESERVE_BYTES + 2 * STACK_SLACK_BYTES;
}

static size_t mapping_bytes(size_t stack_bytes) {
    return handles_offset_bytes(stack_bytes) + HANDLE_SLOTS * sizeof(narrow_ref) + SIGNAL_STACK_BYTES;
}

static char *mapping_new(size_t stack_bytes) {
    char *mapping = NULL;
    pthread_mutex_lock(&spare_lock);
    for (size_t i = spare_count; mapping == NULL && i-- > 0;) {
        if (java_stack_size_bytes(&spares[i]->stack) == stack_bytes) {
            mapping = (char *)spares[i];
            spares[i] = spares[--spare_count];
        }
    }
    pthread_mutex_unlock(&spare_lock);
    if (mapping != NULL)
        return mapping;
    mapping = mmap(NULL, mapping_bytes(stack_bytes), PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    madvise(mapping, mapping_bytes(stack_bytes), MADV_NOHUGEPAGE);
    return mapping;
}

struct thread *thread_new(size_t stack_bytes) {
    stack_bytes = object_align(stack_bytes);
    char *mapping = mapping_new(stack_bytes);
    if (mapping == NULL)
        return NULL;
    union value *stack = (union value *)(mapping + RECORD_BYTES), *stack_end = stack + stack_bytes / sizeof *stack;
    narrow_ref *handles = (narrow_ref *)(mapping + handles_offset_bytes(stack_bytes));
    struct thread *thread = (struct thread *)mapping;
    *thread = (struct thread){
        .poll_limit = stack_end,
        .handles = {.base = handles, .top = handles, .limit = handles + HANDLE_SLOTS},
        .locals.frame.start = handles,
        .stack = {.base = stack, .end = stack_end},
        .locks.owner = (uintptr_t)thread,
    };
    return thread;
}

void thread_discard(struct thread *thread) {
    handles_free_overflow(&thread->handles);
    VECTOR_FREE(&thread->locals.outer_starts);
    VECTOR_FREE(&thread->locals.holes);
    pthread_mutex_lock(&spare_lock);
    bool is_kept = spare_count < SPARE_LIMIT && java_stack_size_bytes(&thread->stack) <= SPARE_MAX_STACK_BYTES;
    if (is_kept)
        spares[spare_count++] = thread;
    pthread_mutex_unlock(&spare_lock);
    if (!is_kept)
        munmap(thread, mapping_bytes(java_stack_size_bytes(&thread->stack)));
}

/* For a pthread whose Java stack has this size. */
static size_t c_stack_bytes(size_t stack_bytes) {
    return (stack_bytes > C_STACK_MIN_BYTES ? stack_bytes : C_STACK_MIN_BYTES) + C_STACK_HEADROOM_BYTES;
}

/* A thread that native code made may have a stack too small for the whole headroom. The launcher's has no guard page,
 * so an overflow in C would run on into whatever is mapped below. */
static void fence_c_stack(struct thread *self) {
    pthread_attr_t attributes;
    void *low;
    size_t size_bytes, guard_bytes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        refuse("the system does not tell where this thread's stack is; is /proc mounted?");
    pthread_attr_getstack(&attributes, &low, &size_bytes);
    pthread_attr_getguardsize(&attributes, &guard_bytes);
    pthread_attr_destroy(&attributes);
    self->c_stack_limit =
        (char *)low + (size_bytes / 2 < C_STACK_HEADROOM_BYTES ? size_bytes / 2 : C_STACK_HEADROOM_BYTES);
    if (guard_bytes == 0 && mprotect(low, (size_t)getpagesize(), PROT_NONE) == 0)
        self->guard_page = low;
}

/* Compiled null checks and accesses to mapped files recover from faults, and a fault whose signal is blocked kills the
 * process. Native libraries often start their threads with every signal blocked. */
static void unblock_faults(void) {
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

/* A crash may be an overflow of the C stack. A thread that native code made keeps a signal stack that it has. */
static void bind_to_pthread(struct thread *self) {
    fence_c_stack(self);
    stack_t previous;
    sigaltstack(&(stack_t){.ss_sp = self->handles.limit, .ss_size = SIGNAL_STACK_BYTES}, &previous);
    if (!(previous.ss_flags & SS_DISABLE))
        sigaltstack(&previous, NULL);
    __atomic_store_n(&self->system_id, gettid(), __ATOMIC_RELAXED); /* A thread dump may be reading it. */
    thread_of_pthread = self;
}

static void unbind_from_pthread(const struct thread *self) {
    stack_t previous;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &previous);
    if (previous.ss_sp != self->handles.limit)
        sigaltstack(&previous, NULL);
    if (self->guard_page != NULL)
        mprotect(self->guard_page, (size_t)getpagesize(), PROT_READ | PROT_WRITE);
    thread_of_pthread = NULL;
}

static void enlist(struct thread *thread) {
    thread->position = (uint32_t)list.count;
    VECTOR_PUSH(&list, thread);
}

void thread_attach(struct thread *self) {
    self->pthread = pthread_self();
    unblock_faults(); /* The threads that it starts inherit that. */
    bind_to_pthread(self);
    threads_lock();
    while (__atomic_load_n(&world_is_stopping, __ATOMIC_ACQUIRE)) {
        threads_unlock();
        world_await_resume();
        threads_lock();
    }
    self->is_running = 1;
    enlist(self);
    threads_unlock();
}

static void *begin(void *argument) {
    struct thread *self = argument;
    bind_to_pthread(self);
    /* Waits until the starter has put us on the list. */
    threads_lock();
    threads_unlock();
    thread_leave_safe(self);
    self->run(self);
    return NULL;
}

bool thread_start(struct thread *thread, void (*run)(struct thread *self)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, c_stack_bytes(java_stack_size_bytes(&thread->stack)));
    thread->run = run;
    threads_lock();
    bool is_started = pthread_create(&thread->pthread, &attributes, begin, thread) == 0;
    if (is_started)
        enlist(thread);
    threads_unlock();
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_detach(struct thread *self) {
    unbind_from_pthread(self);
    threads_lock();
    ASSERT(list.items[self->position] == self && thread_is_running(self));
    struct thread *last = list.items[--list.count];
    last->position = self->position;
    list.items[self->position] = last;
    handshake_excuse(self);
    threads_unlock();
    if (__atomic_load_n(&world_is_stopping, __ATOMIC_RELAXED))
        turn_wake_holder();
    thread_discard(self);
}

struct thread *const *threads_all(size_t *count) {
    *count = list.count;
    return list.items;
}

bool thread_is_listed(const struct thread *thread) {
    return thread->position < list.count && list.items[thread->position] == thread;
}

void threads_lock(void) {
    pthread_mutex_lock(&list_lock);
}

void threads_unlock(void) {
    pthread_mutex_unlock(&list_lock);
}

void thread_visit_roots(struct thread *thread, slot_visitor *visit, void *context) {
    visit(context, &thread->object);
    visit(context, &thread->platform_object);
    visit(context, &thread->exception);
    visit(context, &thread->sent_exception);
    visit(context, &thread->awaited);
    for (uint32_t i = 0; i < thread->locks.count; i++)
        visit(context, &thread->locks.objects[i]);
    for (size_t i = 0, count = handles_count(&thread->handles); i < count; i++)
        visit(context, handle_at(&thread->handles, i).slot);
}
