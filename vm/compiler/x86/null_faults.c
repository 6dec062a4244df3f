/* Implicit null checks. The lowest page of memory is never mapped, so an access through null faults, and the handler
 * sends the thread on to the exit that an explicit test would have taken. Any other fault goes to the handler before.
 */
#include "vm/compiler/x86/stubs.h"

#include "vm/code/cache.h"
#include "vm/compiler/runtime/compiled_code.h"

#include <signal.h>
#include <ucontext.h>

static struct sigaction previous;

static const char *exit_for(const char *pc) {
    const struct code *code = code_cache_contains(pc) ? code_cache_find(pc) : NULL;
    const struct compiled_code *compiled = code == NULL ? NULL : compiled_code_of(code);
    for (uint32_t i = 0; compiled != NULL && i < compiled->null_check_count; i++)
        if (code->start + compiled->null_checks[i].fault_bytes == pc)
            return code->start + compiled->null_checks[i].exit_bytes;
    return NULL;
}

static void on_fault(int number, siginfo_t *fault, void *context) {
    greg_t *pc = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    const char *exit =
        fault->si_code == SEGV_MAPERR || fault->si_code == SEGV_ACCERR ? exit_for((const char *)*pc) : NULL;
    if (exit != NULL && (uintptr_t)fault->si_addr < NULL_PAGE_BYTES) {
        *pc = (greg_t)exit;
    } else if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, fault, context);
    } else {
        sigaction(number, &previous, NULL);
        raise(number);
    }
}

void null_faults_install(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
              &previous);
}
