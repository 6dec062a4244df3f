/* The census of docs/events.md: every committed byte, put in one class. With the world stopped. */
#ifndef VM_INSTRUMENTS_CENSUS_H
#define VM_INSTRUMENTS_CENSUS_H

#include "vm/base/vector.h"
#include "vm/instruments/survey.h"

enum { HOLE_SIZES = 36, MAP_CELLS = 256, DEAD_CLASSES_MAX = 10 };

struct class_tally {
    const char *name; /* good while the world stays stopped */
    uint64_t objects, bytes;
};

/* By class index, until it is sorted. A zeroed one is empty. */
typedef VECTOR(struct class_tally) class_tallies;
void class_tallies_add(class_tallies *tallies, const struct object *object, size_t size_bytes);
/* Merges the indices that share a class, drops those with no object, and puts the most bytes first. */
void class_tallies_sort(class_tallies *tallies);

struct census {
    uint64_t heap_bytes, bytes[BYTE_CLASSES];
    uint64_t largest_free_bytes, holes[HOLE_SIZES];
    size_t dead_class_count;
    struct class_tally dead_classes[DEAD_CLASSES_MAX];
    size_t cell_bytes, cell_count;
    uint64_t map[BYTE_CLASSES][MAP_CELLS];
};

void census_take(struct census *census);
/* -XX:+GCCensus and -XX:GCCensusInterval. */
void census_start(void);

#endif
