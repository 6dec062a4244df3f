/* For each name, disjoint groups of loaders that must agree on it, each with the class if one of them has loaded it. */
#include "vm/loader/loading/constraints.h"

struct group {
    struct class *class;
    struct map loaders; /* a set */
    struct group *next;
};

static struct map groups_by_name; /* holds a use of each name; under the loaders' lock */

static struct group *group_of(const struct loader *loader, const struct symbol *name) {
    ASSERT(loaders_are_locked());
    struct group *group = map_get(&groups_by_name, name);
    while (group != NULL && map_get(&group->loaders, loader) == NULL)
        group = group->next;
    if (group != NULL && group->class != NULL && loader_has_died(group->class->loader))
        group->class = NULL; /* The purge is on its way. */
    return group;
}

static struct group *group_new(const struct symbol *name) {
    struct group *group = memory_new(sizeof *group);
    group->next = map_get(&groups_by_name, name);
    map_put(&groups_by_name, group->next == NULL ? symbol_retain(name) : name, group);
    return group;
}

static void group_add(struct group *group, struct loader *loader) {
    map_put(&group->loaders, loader, loader);
    loader->is_referred_to = true;
}

/* Leaves `from` empty, for the next purge to free. */
static void group_absorb(struct group *group, struct group *from) {
    MAP_FOR_EACH (entry, &from->loaders)
        group_add(group, entry->value);
    map_free(&from->loaders);
    *from = (struct group){.next = from->next};
}

static struct class *bound_class(const struct loader *loader, const struct group *group, const struct symbol *name) {
    return group != NULL && group->class != NULL ? group->class : map_get(&loader->classes, name);
}

static bool constrain(struct loader *left, struct loader *right, const struct symbol *name, bool may_add) {
    LOADERS_LOCKED;
    struct class *loaded = map_get(&left->classes, name);
    if (loaded != NULL && loaded == map_get(&right->classes, name))
        return true;
    struct group *group = group_of(left, name), *other = group_of(right, name);
    if (group != NULL && group == other)
        return true;
    struct class *class = bound_class(left, group, name), *other_class = bound_class(right, other, name);
    if (!may_add || (class != NULL && other_class != NULL && class != other_class))
        return false;
    if (group == NULL)
        group = other != NULL ? other : group_new(name);
    else if (other != NULL)
        group_absorb(group, other);
    group_add(group, left);
    group_add(group, right);
    group->class = class != NULL ? class : other_class;
    return true;
}

/* The next class name in a descriptor, or NULL. Names under java/ are passed over: the two loaders that may define
 * them have no package in common, so each such name has one class. */
static const char *next_name(const char *text) {
    for (; (text = strchr(text, 'L')) != NULL; text = strchr(text, ';'))
        if (!name_is_reserved(text + 1))
            return text + 1;
    return NULL;
}

bool descriptor_needs_constraints(const struct symbol *descriptor) {
    return next_name(descriptor->text) != NULL;
}

/* The class's name, or the descriptor of the array that it is the element type of. */
static char *type_around(const struct symbol *descriptor, const char *name, size_t length) {
    const char *start = name - 1;
    while (start > descriptor->text && start[-1] == '[')
        start--;
    if (*start == '[')
        return text_format("%.*s", (int)(name + length + 1 - start), start);
    return text_format("%.*s", (int)length, name);
}

char *constraints_impose(struct loader *left, struct loader *right, const struct symbol *descriptor, bool may_add) {
    if (left->resolver == right->resolver)
        return NULL;
    for (const char *text = descriptor->text; (text = next_name(text)) != NULL;) {
        SCOPED_SYMBOL name = symbol_intern(text, strcspn(text, ";"));
        if (!constrain(left->resolver, right->resolver, name, may_add))
            return type_around(descriptor, text, name->length);
        text += name->length;
    }
    return NULL;
}

struct class *constraints_admit(struct loader *loader, struct class *class) {
    struct group *group = group_of(loader, class->name);
    if (group == NULL)
        return NULL;
    if (group->class == NULL)
        group->class = class;
    return group->class == class ? NULL : group->class;
}

static bool is_dead_loader(struct map_entry *entry) {
    return ((const struct loader *)entry->key)->is_dead;
}

/* True if no group is left for the name, whose use it then gives up. */
static bool purge_name(struct map_entry *entry) {
    struct group *kept = NULL;
    for (struct group *group = entry->value, *next; group != NULL; group = next) {
        next = group->next;
        map_remove_if(&group->loaders, is_dead_loader);
        if (group->class != NULL && group->class->loader->is_dead)
            group->class = NULL;
        if (group->loaders.count > 1) {
            group->next = kept;
            kept = group;
        } else {
            map_free(&group->loaders);
            free(group);
        }
    }
    entry->value = kept;
    if (kept == NULL)
        symbol_release(entry->key);
    return kept == NULL;
}

void constraints_purge(void) {
    ASSERT(loaders_are_locked());
    map_remove_if(&groups_by_name, purge_name);
}
