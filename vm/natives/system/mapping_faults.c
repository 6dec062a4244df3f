/* A single access may be inlined anywhere in the interpreter or in compiled code, and must cost nothing extra. So the
 * handler steps over the instruction, and sends the thread an error that was made beforehand. */
#include "vm/natives/system/mapping_faults.h"

#include "vm/code/cache.h"
#include "vm/heap/access.h"
#include "vm/heap/host.h"
#include "vm/heap/roots.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/exceptions.h"
#include "vm/thread/safepoint.h"

#include <signal.h>
#include <ucontext.h>

/* The linker's names for the two ends of this library's code. */
extern const uint8_t __ehdr_start[] __attribute__((visibility("hidden"))),
    __etext[] __attribute__((visibility("hidden")));

_Thread_local sigjmp_buf *volatile mapping_fault_exit;

static narrow_ref *error; /* a root; set before the handler is installed */
static struct sigaction previous;

static bool is_prefix(uint8_t byte) {
    bool is_rex = (byte & 0xF0) == 0x40;
    return is_rex || byte == 0x66 || byte == 0xF0 || byte == 0xF2 || byte == 0xF3;
}

/* The moves, widening loads and atomic updates of x86-64 that take no immediate. An escaped one has 0x0F on top. */
static bool is_plain_access(unsigned opcode) {
    static const uint16_t opcodes[] = {0x63,   0x86,   0x87,   0x88,   0x89,   0x8A,   0x8B,   0x0F10,
                                       0x0F11, 0x0F6E, 0x0F6F, 0x0F7F, 0x0F7E, 0x0FB0, 0x0FB1, 0x0FB6,
                                       0x0FB7, 0x0FBE, 0x0FBF, 0x0FC0, 0x0FC1, 0x0FD6};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        if (opcodes[i] == opcode)
            return true;
    }
    return false;
}

/* The end of the instruction (Intel's manual, volume 2, section 2.1), or NULL if it is no plain access. */
static const uint8_t *skip_access(const uint8_t *pc) {
    while (is_prefix(*pc))
        pc++;
    unsigned opcode = *pc++;
    if (opcode == 0xC5) /* AVX's two prefixes stand for the escape. */
        pc += 1;
    else if (opcode == 0xC4 && (*pc & 0x1F) == 1)
        pc += 2;
    else if (opcode == 0xC4)
        return NULL;
    if (opcode == 0x0F || opcode == 0xC4 || opcode == 0xC5)
        opcode = 0x0F00 | *pc++;
    if (!is_plain_access(opcode))
        return NULL;
    unsigned mode = *pc >> 6, base = *pc & 7;
    pc++;
    if (base == 4) /* An index byte follows, and names the base. */
        base = *pc++ & 7;
    return pc + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

static bool recover(const siginfo_t *fault, ucontext_t *context) {
    struct thread *thread = thread_current();
    if (thread == NULL || fault->si_code != BUS_ADRERR ||
        (uintptr_t)fault->si_addr - (uintptr_t)host.heap_base < host.reserved_bytes)
        return false;
    if (mapping_fault_exit != NULL)
        siglongjmp(*mapping_fault_exit, 1);
    const uint8_t *pc = (const uint8_t *)context->uc_mcontext.gregs[REG_RIP];
    bool is_ours = (pc >= __ehdr_start && pc < __etext) || code_cache_contains((const char *)pc);
    if (!thread->is_running || !is_ours || (pc = skip_access(pc)) == NULL)
        return false;
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)pc;
    thread->sent_exception = *error;
    thread_request_poll(thread);
    return true;
}

static void on_bus_error(int number, siginfo_t *fault, void *context) {
    if (recover(fault, context))
        return;
    if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, fault, context);
    } else {
        sigaction(number, &previous, NULL);
        raise(number);
    }
}

/* It stands for faults anywhere, so it has no stack trace. */
static struct object *error_new(struct thread *self) {
    throw_new(self, EXC_INTERNAL, MAPPING_FAULT_MESSAGE);
    if (!exception_is(self, EXC_INTERNAL))
        return NULL;
    struct object *object = exception_take(self);
    backtrace_clear(&self->mutator, object);
    return object;
}

bool mapping_faults_prepare(struct thread *self) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct object *object = error_new(self);
    if (object == NULL)
        return false;
    pthread_mutex_lock(&lock);
    if (error == NULL) {
        error = root_new(ROOT_STRONG, object);
        sigaction(SIGBUS,
                  &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
                  &previous);
    }
    pthread_mutex_unlock(&lock);
    return true;
}
