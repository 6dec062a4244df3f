/* Reads the table in hotspot_flags.inc. It is kept as text, so that it costs a start-up nothing until it is searched.
 */
#include "vm/base/hotspot_flags.h"

#include "vm/base/fatal.h"

#include <ctype.h>
#include <string.h>

static const struct row {
    enum hotspot_fate fate;
    enum { UNLISTED, LISTED } listing;
    int first_release; /* for the reader: every flag is taken on every release */
    const char *words, *advice;
} rows[] = {
#include "vm/base/hotspot_flags.inc"
};

static const struct {
    const char *name;
    uint64_t min, max;
} wider_ranges[] = {
    {"G1HeapRegionSize", 0, 512 << 20},
    {"G1MixedGCCountTarget", 0, UINT64_MAX},
    {"MarkStackSize", 1, INT32_MAX},
    {"MaxTenuringThreshold", 0, 16},
    {"NewRatio", 0, UINT64_MAX},
    {"ParallelGCThreads", 0, UINT32_MAX},
    {"SoftRefLRUPolicyMSPerMB", 0, INT64_MAX},
    {"SurvivorRatio", 1, UINT64_MAX},
};

static enum value_type type_of(const char *value) {
    if (!isdigit((unsigned char)value[*value == '-']))
        return VALUE_IS_TEXT;
    return strchr(value, '.') != NULL ? VALUE_IS_REAL : VALUE_IS_WHOLE;
}

static struct hotspot_flag parse_word(const struct row *row, const char *word) {
    struct hotspot_flag flag = {.fate = row->fate, .is_listed = row->listing == LISTED, .advice = row->advice};
    bool is_switch = *word == '+' || *word == '-';
    const char *name = word + is_switch, *name_end = name + strcspn(name, "= ");
    const char *value = !is_switch ? name_end + 1 : *word == '+' ? "true" : "false";
    size_t name_bytes = (size_t)(name_end - name), value_bytes = strcspn(value, " ");
    ASSERT(name_bytes < HOTSPOT_WORD_BYTES && value_bytes < HOTSPOT_WORD_BYTES);
    memcpy(flag.name, name, name_bytes);
    memcpy(flag.default_value, value, value_bytes);
    flag.type = is_switch ? VALUE_IS_SWITCH : type_of(flag.default_value);
    return flag;
}

static const char *start_of_word(const struct row *row, const char *inside) {
    while (inside > row->words && inside[-1] != ' ')
        inside--;
    return inside;
}

bool hotspot_flag_find(const char *name, struct hotspot_flag *found) {
    for (const struct row *row = rows; *name != '\0' && row < rows + COUNT_OF(rows); row++) {
        for (const char *at = strstr(row->words, name); at != NULL; at = strstr(at + 1, name)) {
            *found = parse_word(row, start_of_word(row, at));
            if (strcmp(found->name, name) == 0)
                return true;
        }
    }
    return false;
}

void hotspot_flags_visit(void (*visit)(const struct hotspot_flag *flag, void *context), void *context) {
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        for (const char *word = row->words; *word != '\0'; word = strchr(word, ' ') + 1) {
            struct hotspot_flag flag = parse_word(row, word);
            visit(&flag, context);
        }
    }
}

bool hotspot_range_is_wider(const char *name, uint64_t value) {
    for (size_t i = 0; i < COUNT_OF(wider_ranges); i++)
        if (strcmp(wider_ranges[i].name, name) == 0)
            return value >= wider_ranges[i].min && value <= wider_ranges[i].max;
    return false;
}
