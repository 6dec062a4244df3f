/* Signals that Java code handles, and SIGQUIT's thread dump. */
#ifndef VM_NATIVES_PROCESS_SIGNALS_H
#define VM_NATIVES_PROCESS_SIGNALS_H

#include "vm/thread/thread.h"

/* As soon as the flags are known. From then on a SIGQUIT waits for the dispatcher. */
void signals_initialize(void);
/* After a failed start: gives an embedding program its handlers back. */
void signals_restore(void);
/* Signals that came earlier are handled now. Under -Xrs there is no dispatcher. False if it has thrown. */
bool signals_start_dispatcher(struct thread *self);

#endif
