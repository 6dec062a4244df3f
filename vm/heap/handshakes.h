/* A collector's work on one thread at a time, outside any pause: its own handshakes, and ROOTS_CONCURRENT. */
#ifndef VM_HEAP_HANDSHAKES_H
#define VM_HEAP_HANDSHAKES_H

#include <midden/host.h>

/* `host.handshake`. */
void handshakes_run(void (*operation)(void *context, struct mutator *mutator), void *context);

/* `host.scan_roots` with ROOTS_CONCURRENT: from now on, no thread runs until its roots have been visited. */
void handshakes_begin_scan(unsigned root_sets, root_visitor *visit, void *context);
bool handshakes_scan_is_due(void);
/* Once the world has resumed, on the thread that stopped it, which has kept its turn (see vm/thread/turn.h). So no
 * other pause or handshake meets a thread that has yet to be scanned. */
void handshakes_finish_scan(void);

#endif
