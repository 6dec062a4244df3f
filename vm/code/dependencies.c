/* The table of dependents. */
#include "vm/code/dependencies.h"

#include "vm/base/map.h"
#include "vm/base/memory.h"
#include "vm/thread/safepoint.h"

struct dependent {
    const struct code *code;
    struct dependent *next;
};

void (*dependent_invalidate)(const struct code *code);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* never held across a safepoint */
static struct map dependents;                            /* each key to a list */

void dependency_add(const void *key, const struct code *code) {
    struct dependent *added = memory_new(sizeof *added);
    pthread_mutex_lock(&lock);
    *added = (struct dependent){code, map_get(&dependents, key)};
    map_put(&dependents, key, added);
    pthread_mutex_unlock(&lock);
}

void dependency_remove(const void *key, const struct code *code) {
    pthread_mutex_lock(&lock);
    struct dependent *first = map_get(&dependents, key), **link = &first;
    while (*link != NULL && (*link)->code != code)
        link = &(*link)->next;
    struct dependent *removed = *link;
    if (removed != NULL) {
        *link = removed->next;
        if (first == NULL)
            map_remove(&dependents, key);
        else
            map_put(&dependents, key, first);
    }
    pthread_mutex_unlock(&lock);
    free(removed);
}

static bool has_dependents(const void *key) {
    pthread_mutex_lock(&lock);
    bool has_some = map_get(&dependents, key) != NULL;
    pthread_mutex_unlock(&lock);
    return has_some;
}

void dependencies_break(struct thread *self, const void *key) {
    if (!has_dependents(key))
        return;
    world_stop(self);
    pthread_mutex_lock(&lock);
    struct dependent *dependent = map_get(&dependents, key);
    map_remove(&dependents, key);
    pthread_mutex_unlock(&lock);
    for (struct dependent *next; dependent != NULL; dependent = next) {
        next = dependent->next;
        dependent_invalidate(dependent->code);
        free(dependent);
    }
    world_resume(self);
}

void dependencies_break_for_class(struct thread *self, const struct class *class) {
    for (uint32_t slot = 0; class->super != NULL && slot < class->super->vtable_length; slot++)
        if (class->vtable[slot] != class->super->vtable[slot])
            dependencies_break(self, class->super->vtable[slot]);
}
