/* The releases of the JDK whose class library midden runs on, and which of them this process uses. Each row of the
 * tables in rows/ says which releases it holds for. Outside vm/library, nothing tests the release. */
#ifndef VM_LIBRARY_RELEASE_H
#define VM_LIBRARY_RELEASE_H

#include <stdbool.h>

/* Sets of releases. */
enum releases {
    ONLY_17 = 1 << 0,
    ONLY_21 = 1 << 1,
    SINCE_25 = 1 << 2,
    UNTIL_21 = ONLY_17 | ONLY_21,
    SINCE_21 = ONLY_21 | SINCE_25,
    ALL = ONLY_17 | SINCE_21,
};

bool release_is_among(enum releases releases);

#endif
