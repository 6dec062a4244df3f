/* A signal handler only counts the signal. The dispatcher thread hands it to jdk.internal.misc.Signal. */
#include "vm/natives/process/signals.h"

#include "vm/heap/heap.h"
#include "vm/instruments/histogram.h"
#include "vm/loader/linking/link.h"
#include "vm/natives/entry.h"
#include "vm/natives/process/areas.h"
#include "vm/natives/process/exit.h"
#include "vm/natives/tools/tools.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/options.h"
#include "vm/runtime/thread_dump.h"
#include "vm/runtime/threads.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

/* What Signal.handle0 passes and gets back, besides SIG_DFL, SIG_IGN and addresses. */
#define JAVA_HANDLER ((sighandler_t)2)

enum { SIGNAL_EXIT_BASE = 128 }; /* as a shell reports a process that a signal has ended */

static sem_t arrivals;
static unsigned pending_counts[NSIG];

static bool asks_for_shutdown(int number) {
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

static void count_signal(int number) {
    int saved_errno = errno;
    if (asks_for_shutdown(number))
        heap_expect_shutdown();
    __atomic_add_fetch(&pending_counts[number], 1, __ATOMIC_RELAXED); /* The semaphore orders it. */
    sem_post(&arrivals);
    errno = saved_errno;
}

/* Unlike SIG_IGN, a handler is not inherited by child processes. */
static void ignore_signal(int number) {
    (void)number;
}

/* Returns the previous handler, or SIG_ERR. */
static sighandler_t install(int number, sighandler_t handler) {
    struct sigaction previous;
    if (sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, &previous) != 0)
        return SIG_ERR;
    return previous.sa_handler;
}

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static const int handled_signals[] = {SIGPIPE, SIGXFSZ, SIGQUIT};
static struct sigaction replaced_actions[COUNT_OF(handled_signals)];
static bool has_replaced_actions;

void signals_initialize(void) {
    sem_init(&arrivals, 0, 0);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        sigaction(handled_signals[i], NULL, &replaced_actions[i]);
    has_replaced_actions = true;
    /* These become IOExceptions. */
    install(SIGPIPE, ignore_signal);
    install(SIGXFSZ, ignore_signal);
    /* The launcher has blocked SIGQUIT until now, and a parent may have left the others blocked. Later threads inherit
     * this one's mask. */
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, SIGQUIT);
    if (!runtime_options.reduces_signal_usage) {
        install(SIGQUIT, count_signal);
        for (int number = 1; number <= SIGTERM; number++)
            if (asks_for_shutdown(number))
                sigaddset(&ours, number);
    }
    pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}

void signals_restore(void) {
    for (size_t i = 0; has_replaced_actions && i < COUNT_OF(handled_signals); i++)
        sigaction(handled_signals[i], &replaced_actions[i], NULL);
}

static void dispatch(struct thread *self, int number) {
    if (number == SIGQUIT) {
        if (attach_answer_signal(self))
            return;
        thread_dump_print(self, runtime_options.prints_synchronizers, stdout);
        areas_print(self, stdout);
        heap_print_histogram_if_asked(self, stdout);
        return;
    }
    /* The handler needs Shutdown, and could not report a lack of memory for it. */
    if (class_initialize(self, known.signal_class) &&
        (!asks_for_shutdown(number) || class_initialize(self, known.shutdown_class)))
        CALL(self, known.signal_dispatch_method, value_int(number));
    if (!exception_pending(self))
        return;
    /* Not for SIGHUP, which servers often take as a request to reload. */
    bool must_halt = (number == SIGTERM || number == SIGINT) && exception_is(self, EXC_OUT_OF_MEMORY);
    fprintf(stderr, "midden: %s occurred while handing SIG%s to its handler%s\n",
            object_class(exception_take(self))->external_name, sigabbrev_np(number),
            must_halt ? "; halting without shutdown hooks" : "");
    if (must_halt)
        vm_halt(self, SIGNAL_EXIT_BASE + number);
}

static void serve(struct thread *self) {
    self->serves_signals = true;
    for (;;) {
        thread_enter_safe(self);
        sem_wait(&arrivals);
        thread_leave_safe(self);
        for (int number = 1; number < NSIG; number++)
            for (unsigned count = __atomic_exchange_n(&pending_counts[number], 0, __ATOMIC_RELAXED); count > 0; count--)
                dispatch(self, number);
    }
}

bool signals_start_dispatcher(struct thread *self) {
    return runtime_options.reduces_signal_usage || java_thread_start_service(self, "Signal Dispatcher", serve);
}

JVM_EXPORT(jint, JVM_FindSignal, const char *name) {
    if (strcmp(name, "IO") == 0) /* glibc knows it as POLL. */
        return SIGIO;
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) != NULL && strcmp(sigabbrev_np(number), name) == 0)
            return number;
    return -1;
}

JVM_EXPORT(void *, JVM_RegisterSignal, jint number, void *handler) {
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT ||
        (asks_for_shutdown(number) && runtime_options.reduces_signal_usage))
        return SIG_ERR;
    if (asks_for_shutdown(number) && is_ignored(number)) /* as under nohup */
        return SIG_IGN;
    sighandler_t previous = install(number, handler == JAVA_HANDLER ? count_signal : (sighandler_t)handler);
    return previous == count_signal ? JAVA_HANDLER : previous;
}

JVM_EXPORT(jboolean, JVM_RaiseSignal, jint number) {
    bool is_left_alone = runtime_options.reduces_signal_usage && (asks_for_shutdown(number) || number == SIGQUIT);
    if (is_left_alone || (asks_for_shutdown(number) && is_ignored(number)))
        return false;
    return raise(number) == 0;
}
