/* The concurrent cycle: when it starts, and the background thread that takes it through its phases. */
#ifndef G1_CYCLE_H
#define G1_CYCLE_H

#include "common/module.h"

enum { MANAGER_YOUNG, MANAGER_OLD };

void cycle_initialize(void);

/* Just after an evacuation: starts a cycle if the last is over, with its mixed collections, and the trigger policy
 * says so. `needed_bytes` is a humongous object that is waiting, or 0. */
bool cycle_consider(size_t needed_bytes);

/* Before a full collection. */
void cycle_abandon(void);

#endif
