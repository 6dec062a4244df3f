/* Where a class comes from, in the words of HotSpot's messages. Each result is for free(). */
#ifndef VM_LOADER_LOADING_DESCRIBE_H
#define VM_LOADER_LOADING_DESCRIBE_H

#include "vm/model/class.h"

#include <midden/mutator.h>

/* "'app'", or "MyLoader @1b6d3586". */
char *loader_describe(struct mutator *mutator, const struct loader *loader);
/* "A is in module java.base of loader 'bootstrap'", and after it ", parent loader 'app'" if asked for. */
char *class_describe_origin(struct mutator *mutator, const struct class *class, bool with_parent);

/* For a loader constraint that the loaders of two classes break. */
struct disagreement {
    char *left_loader, *right_loader, *origins;
};

struct disagreement disagreement_describe(struct mutator *mutator, const struct class *left, const struct class *right);
void disagreement_free(struct disagreement *words);

#endif
