/* The collector's `walk`, `verify` and `check_edge`. */
#ifndef LXR_INSPECTION_H
#define LXR_INSPECTION_H

#include "common/module.h"

void inspection_walk(extent_visitor *visit, void *context);
void inspection_verify(void);
const char *inspection_check_edge(struct object *holder, narrow_ref *slot);

#endif
