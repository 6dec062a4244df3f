/* Crash reports. The process is broken, so any part of the report may itself crash or hang: a second fault, or an
 * alarm, skips to the next part. The C heap may be what is broken, so a report does not use it. libunwind is loaded
 * locally, so that its _Unwind functions never replace libgcc's. */
#include "vm/boot/crash.h"

#include "vm/base/build.h"
#include "vm/base/clock.h"
#include "vm/base/embedder.h"
#include "vm/base/files.h"
#include "vm/base/memory.h"
#include "vm/base/temporary_files.h"
#include "vm/base/text.h"
#include "vm/code/frames.h"
#include "vm/heap/heap.h"
#include "vm/instruments/history.h"
#include "vm/natives/process/settings.h"
#include "vm/runtime/stack_text.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define UNW_LOCAL_ONLY
#include <errno.h>
#include <fcntl.h>
#include <libunwind.h>

#define SPELL(name) #name
/* libunwind's names are macros for its real symbols. */
#define UNWIND_FUNCTION(name) ((__typeof__(&name))dlsym(unwinder, SPELL(name)))

enum { MAX_NATIVE_FRAMES = 64, PART_TIME_LIMIT_S = 5, THREAD_NAME_BYTES = 16 };

static const char *error_path, *error_command;

const struct flag crash_flags[] = {
    {"ErrorFile", FLAG_TEXT, &error_path, "also write a crash report to this file; %p stands for the process's number"},
    {"OnError", FLAG_LIST, &error_command, "a shell command to run after a crash report; %p is the process's number"},
    {NULL},
};

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static struct sigaction replaced_actions[COUNT_OF(crash_signals)];
static const argument_list *vm_arguments;
static bool vm_is_embedded;
static void *unwinder;

static pid_t reporter; /* the first thread to crash */
static const siginfo_t *fault;
static ucontext_t *fault_context;
static sigjmp_buf next_part;

static void print_signal(FILE *out) {
    char name[THREAD_NAME_BYTES] = "";
    prctl(PR_GET_NAME, name);
    fprintf(out, "\nmidden " MIDDEN_VERSION " (" MIDDEN_COMMIT ") has crashed, %.3f s after it started.\nSignal: SIG%s",
            (double)clock_uptime_ns() / 1e9, sigabbrev_np(fault->si_signo));
    if (fault->si_code > 0)
        fprintf(out, " at address %p", fault->si_addr);
    fprintf(out, ", on thread \"%s\" (%d) of process %d\n", name, gettid(), getpid());
}

static bool load_unwinder(void) {
    if (unwinder == NULL)
        unwinder = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    return unwinder != NULL;
}

/* libunwind gives the nearest name before the address, which in a stripped library may be another function's. */
static void print_native_frame(unw_cursor_t *cursor, FILE *out) {
    unw_word_t address, offset;
    unw_proc_info_t function = {0};
    char name[256];
    Dl_info place;
    UNWIND_FUNCTION(unw_get_reg)(cursor, UNW_REG_IP, &address);
    UNWIND_FUNCTION(unw_get_proc_info)(cursor, &function);
    int status = UNWIND_FUNCTION(unw_get_proc_name)(cursor, name, sizeof name, &offset);
    if ((status == 0 || status == -UNW_ENOMEM) && address - offset >= function.start_ip)
        fprintf(out, "\t%s+0x%lx", name, offset);
    else
        fprintf(out, "\t0x%lx", address);
    if (dladdr((void *)address, &place) != 0)
        fprintf(out, " (%s+0x%lx)", basename(place.dli_fname), address - (uintptr_t)place.dli_fbase);
    fputc('\n', out);
}

static void print_native_frames(FILE *out) {
    fputs("\nNative frames:\n", out);
    if (!load_unwinder()) {
        fprintf(out, "\t(%s)\n", dlerror());
        return;
    }
    unw_cursor_t cursor;
    int status = UNWIND_FUNCTION(unw_init_local2)(&cursor, fault_context, UNW_INIT_SIGNAL_FRAME) == 0;
    for (int depth = 0; status > 0 && depth < MAX_NATIVE_FRAMES; depth++) {
        print_native_frame(&cursor, out);
        status = UNWIND_FUNCTION(unw_step)(&cursor);
    }
}

/* Compiled code sets the anchor only when it calls the VM, so a fault in it has to be placed from the registers. */
static void place_compiled_fault(struct thread *thread, FILE *out) {
    const greg_t *registers = fault_context->uc_mcontext.gregs;
    const char *pc = (const char *)registers[REG_RIP];
    const struct code *code = code_cache_contains(pc) ? code_cache_find(pc) : NULL;
    if (code == NULL)
        return;
    fprintf(out, "\nIn compiled code: %s::%s+0x%tx\n", code->method->holder->external_name, code->method->name->text,
            pc - code->start);
    thread->stack.anchor = frame_caller((struct frame_anchor){(union value *)registers[REG_RBP], pc});
}

static void print_java_frames(FILE *out) {
    if (thread_current() == NULL)
        return;
    place_compiled_fault(thread_current(), out);
    fputs("\nJava frames:\n", out);
    thread_print_frames(thread_current(), out);
}

static void print_heap(FILE *out) {
    fputc('\n', out);
    history_describe(out);
}

static void print_settings(FILE *out) {
    const char *command = property_get("sun.java.command");
    fprintf(out, "\nJDK: %s\nProgram: %s\nFlags:", property_get("java.home"), command == NULL ? "" : command);
    for (size_t i = 0; i < vm_arguments->count; i++)
        if (text_after(vm_arguments->items[i], "-X") != NULL)
            fprintf(out, " %s", vm_arguments->items[i]);
    fputc('\n', out);
}

static void print_report(void) {
    static void (*const parts[])(FILE *) = {print_signal, print_native_frames, print_java_frames, print_heap,
                                            print_settings};
    for (volatile size_t i = 0; i < COUNT_OF(parts); i++) {
        alarm(PART_TIME_LIMIT_S);
        if (sigsetjmp(next_part, true) == 0)
            parts[i](stderr);
        else
            fputs("\n\t(this part of the report crashed or hung too)\n", stderr);
    }
    alarm(0);
}

/* The file takes stderr's place for a while, since opening a stream needs the C heap. */
static void save_report(void) {
    int file = open(error_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), terminal = dup(STDERR_FILENO);
    clearerr(stderr);
    if (file >= 0 && dup2(file, STDERR_FILENO) >= 0)
        print_report();
    int error = file < 0 || ferror(stderr) ? errno : 0;
    dup2(terminal, STDERR_FILENO);
    if (error != 0)
        fprintf(stderr, "\nThis report cannot be saved in %s: %s\n", error_path, strerrordesc_np(error));
    else
        fprintf(stderr, "\nThis report is saved in %s\n", error_path);
}

/* An alarm goes to any thread. */
static void on_alarm(int number) {
    if (gettid() == reporter)
        siglongjmp(next_part, 1);
    tgkill(getpid(), reporter, number);
}

/* Calls the handler that was there before the VM's, as the kernel would have. False if there was none. */
static bool call_replaced_handler(int number, siginfo_t *information, void *context) {
    size_t i = 0;
    while (crash_signals[i] != number)
        i++;
    struct sigaction action = replaced_actions[i];
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return false;
    if (action.sa_flags & SA_RESETHAND)
        replaced_actions[i].sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&action.sa_mask, number);
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, &mask);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, information, context);
    else
        action.sa_handler(number);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return true;
}

/* A fault in native code may be one that the embedding program expects and can repair. One in the VM is a crash. */
static bool may_be_expected(int number) {
    const struct thread *thread = thread_current();
    return number != SIGABRT && __atomic_load_n(&reporter, __ATOMIC_RELAXED) != gettid() &&
           (thread == NULL || !thread->is_running);
}

static void on_crash(int number, siginfo_t *information, void *context) {
    if (may_be_expected(number) && call_replaced_handler(number, information, context))
        return;
    pid_t first = 0;
    if (!__atomic_compare_exchange_n(&reporter, &first, gettid(), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        if (first == gettid())
            siglongjmp(next_part, 1);
        for (;;)
            pause();
    }
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    fault = information;
    fault_context = context;
    print_report();
    if (error_path != NULL)
        save_report();
    crash_handlers_remove();
    temporary_files_remove();
    if (error_command != NULL && system(error_command) == -1)
        fputs("midden: cannot run -XX:OnError's command\n", stderr);
    if (embedder_hooks.abort != NULL)
        embedder_hooks.abort();
    if (vm_is_embedded)
        call_replaced_handler(number, information, context);
    signal(number, SIG_DFL);
    raise(number);
}

void crash_handlers_install(const argument_list *arguments, bool is_embedded) {
    vm_arguments = arguments;
    vm_is_embedded = is_embedded;
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &action, &replaced_actions[i]);
}

void crash_handlers_remove(void) {
    for (size_t i = 0; vm_arguments != NULL && i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &replaced_actions[i], NULL);
}

void crash_reports_prepare(bool is_likely) {
    if (error_path != NULL && *error_path == '\0')
        error_path = NULL;
    if (error_path != NULL) {
        error_path = text_with_process_id(error_path);
        if (!file_is_creatable(error_path))
            refuse_or_warn("-XX:ErrorFile: cannot write %s: %m", error_path);
    }
    if (error_command != NULL)
        error_command = text_with_process_id(error_command);
    if (is_likely)
        load_unwinder();
}
