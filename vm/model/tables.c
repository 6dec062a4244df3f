/* The process-wide tables. They are zero at start, so only the pages in use are ever backed. */
#include "vm/model/class.h"

struct class *class_table[CLASS_INDEX_LIMIT];
struct layout layout_table[CLASS_INDEX_LIMIT];

__attribute__((constructor)) static void describe_fillers(void) {
    layout_table[CLASS_INDEX_FILLER_WORD] = (struct layout){.base_bytes = sizeof(struct object)};
    layout_table[CLASS_INDEX_FILLER_ARRAY] =
        (struct layout){.base_bytes = ARRAY_WIDE_BASE_OFFSET, .traits = LAYOUT_ARRAY, .element_shift = 3};
}
