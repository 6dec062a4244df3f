/* HotSpot's -XX flags, and what becomes of each here. A flag that the VM or the running collector defines in a flag
 * table is theirs, whatever fate it has in this one. */
#ifndef VM_BASE_HOTSPOT_FLAGS_H
#define VM_BASE_HOTSPOT_FLAGS_H

#include <stdbool.h>
#include <stdint.h>

enum hotspot_fate {
    FATE_IMPLEMENTED, /* the VM has a flag or an option of this name */
    FATE_COLLECTOR,   /* some collectors have it; under the others it gets a refusal or a warning */
    FATE_FIXED,       /* it states a fact about midden; asking for another value gets a warning */
    FATE_IGNORED,     /* it tunes a part that midden does not have, and changes nothing that a study could see */
    FATE_WARNED,      /* it does nothing here, but on HotSpot it changes how the heap or the program behaves */
    FATE_ABSENT,      /* it asks for a facility that midden lacks, and gets a refusal or a warning, with advice */
    FATE_REFUSED,     /* it ends the launch, with advice */
};

enum value_type { VALUE_IS_SWITCH, VALUE_IS_WHOLE, VALUE_IS_REAL, VALUE_IS_TEXT };

enum { HOTSPOT_WORD_BYTES = 64 };

struct hotspot_flag {
    char name[HOTSPOT_WORD_BYTES];
    char default_value[HOTSPOT_WORD_BYTES]; /* "true" or "false" for a switch */
    enum value_type type;
    enum hotspot_fate fate;
    bool is_listed;     /* HotSpot's -XX:+PrintFlagsFinal shows it without an -XX:+Unlock flag */
    const char *advice; /* for FATE_ABSENT and FATE_REFUSED */
};

/* False if HotSpot has no flag of this name. */
bool hotspot_flag_find(const char *name, struct hotspot_flag *found);
void hotspot_flags_visit(void (*visit)(const struct hotspot_flag *flag, void *context), void *context);

/* Whether HotSpot takes this value for a flag that has a narrower range here. */
bool hotspot_range_is_wider(const char *name, uint64_t value);

#endif
