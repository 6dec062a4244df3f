/* ASSERT states an invariant in code. It is checked where MIDDEN_ASSERTIONS is defined, as in a Debug build, and costs
 * nothing elsewhere, so it may sit in a hot loop. A module that is built with the kit gets no checks unless it asks. */
#ifndef COMMON_ASSERTIONS_H
#define COMMON_ASSERTIONS_H

#include "common/module.h"

#define ASSERT GC_ASSERT

#endif
