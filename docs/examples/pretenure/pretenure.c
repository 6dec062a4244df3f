/* Pretenuring by allocation site (Blackburn, Singhai, Hertz, McKinley and Moss, OOPSLA 2001; GC Handbook, 9.7).
 *
 * It is `appel`, but objects that are known to live long start in the old generation, so no young collection copies
 * them. `midden-lab sites` finds the sites that make such objects. Name a site as its `via` column does, or if that is
 * empty its `line` column. A class's name stands for all the sites that allocate it.
 *
 *     cc -O2 -shared -o libpretenure.so pretenure.c $(pkg-config --cflags --libs midden)
 *     midden -XX:GC=./libpretenure.so '-XX:Pretenure=Cache.put(Cache.java:31)' -cp app.jar Main
 */
#include "common/generational.h"
#include "common/worklist.h"
#include "policies/policies.h"

#include <string.h>

static const char *wanted = ""; /* one name on each line */
static uint64_t claimed_bytes;

static const struct flag flags[] = {
    {"Pretenure", FLAG_LIST, &wanted, "a site or a class whose objects start old; may be repeated"},
    {NULL},
};

static bool is_wanted(const char *name) {
    size_t length = strlen(name);
    for (const char *found = wanted; length > 0 && (found = strstr(found, name)) != NULL; found++)
        if ((found == wanted || found[-1] == '\n') && (found[length] == '\0' || found[length] == '\n'))
            return true;
    return false;
}

static uint32_t claim_site(const char *site, uint32_t class_index) {
    return is_wanted(site) || is_wanted(gc_host->class_name(class_index));
}

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (mutator->site_tag == 0)
        return generational_allocate(mutator, size_bytes);
    struct object *object = generational_allocate_old(mutator, size_bytes);
    if (object != NULL)
        __atomic_fetch_add(&claimed_bytes, size_bytes, __ATOMIC_RELAXED);
    return object;
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "pretenure",
    .summary = "appel, with the objects of chosen sites allocated in the old generation",
    .flag_tables = (const struct flag *const[]){flags, young_flags, tenuring_flags, sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){{"claimed_bytes", "allocated at the chosen sites", &claimed_bytes}, {NULL}},
    .managers = (const char *const[]){[MANAGER_YOUNG] = "Young", [MANAGER_FULL] = "Full", NULL},
    .moves_objects = true,
    .initialize = generational_initialize,
    .detach = bump_buffer_retire,
    .claim_site = claim_site,
    .allocate = allocate,
    .collect = generational_collect,
    .will_collect_fully = generational_will_collect_fully,
    .spaces = generational_spaces,
    .walk = generational_walk,
    .verify = generational_verify,
    .check_edge = young_check_edge,
};
