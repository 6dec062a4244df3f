/* Sorting spaces into generations by their names. */
#include "vm/instruments/generations.h"

#include <string.h>

static void add(struct space_usage *sum, const struct space_usage *space) {
    sum->used_bytes += space->used_bytes;
    sum->committed_bytes += space->committed_bytes;
    sum->max_bytes += space->max_bytes;
    sum->reserve_bytes += space->reserve_bytes;
}

bool generations_find(const struct space_usage *spaces, size_t count, struct generations *found) {
    *found = (struct generations){0};
    bool has_eden = false;
    for (const struct space_usage *space = spaces; space < spaces + count; space++) {
        bool is_eden = strstr(space->name, "Eden") != NULL, is_survivor = strstr(space->name, "Survivor") != NULL;
        add(is_eden ? &found->eden : is_survivor ? &found->survivors : &found->old, space);
        has_eden |= is_eden;
    }
    add(&found->young, &found->eden);
    add(&found->young, &found->survivors);
    return has_eden;
}
