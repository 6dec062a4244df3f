/* The methods that wait to be compiled, and the one thread that compiles them, the hottest first. */
#ifndef VM_COMPILER_QUEUE_H
#define VM_COMPILER_QUEUE_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* `loop_insn` is as in `struct compilation`. Asking again for what is waiting moves it up. Under -Xbatch this returns
 * when the compilation has ended; else it reaches no safepoint. The method has a profile. */
void queue_request(struct thread *self, struct method *method, uint32_t loop_insn);

#endif
