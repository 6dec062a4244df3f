/* The JDK's monitoring tools reach a VM in two ways. jps and jstat read a file of counters (counters.c). jcmd, jstack,
 * jmap and jinfo attach to a socket (attach.c) and send commands (commands.h). */
#ifndef VM_NATIVES_TOOLS_TOOLS_H
#define VM_NATIVES_TOOLS_TOOLS_H

#include "vm/thread/thread.h"

#include <midden/flag.h>

extern const struct flag counter_flags[], attach_flags[];

/* With the other observers of the heap. */
void counters_watch_heap(void);

/* Both at the end of start-up. */
void counters_publish(void);
void attach_start(struct thread *self);

bool attach_is_allowed(void);
/* On SIGQUIT. False if no tool sent it, so that it asks for a thread dump. */
bool attach_answer_signal(struct thread *self);

#endif
