/* The end of the VM, by System.exit, Runtime.halt or DestroyJavaVM. */
#ifndef VM_NATIVES_PROCESS_EXIT_H
#define VM_NATIVES_PROCESS_EXIT_H

#include "vm/thread/thread.h"

#include <midden/flag.h>

extern const struct flag exit_flags[];

/* Writes the last reports, and stops every other thread for good. */
void vm_finish(struct thread *self);
/* From then on no thread counts as attached, which tells a library's exit handlers to leave JNI alone. */
bool vm_has_finished(void);
/* Runtime.halt. */
_Noreturn void vm_halt(struct thread *self, int status);

#endif
