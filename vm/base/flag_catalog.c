/* The catalog is made when it is first read, which most runs never do. */
#include "vm/base/flag_catalog.h"

#include "vm/base/flags.h"
#include "vm/base/text.h"
#include "vm/base/vector.h"

#include <fnmatch.h>
#include <pthread.h>
#include <string.h>

struct entry {
    const char *name;
    enum value_type type;
    enum flag_origin origin;
    const struct flag *flag; /* NULL if the flag is HotSpot's alone */
    char *kept_value;        /* only then */
    bool is_ignored;
};
typedef VECTOR(struct entry) entry_list;

/* Each is read every time that it matters. All but DisableExplicitGC are manageable on HotSpot too. */
static const char *const manageable_names[] = {"DisableExplicitGC",    "FullGCHeapDumpLimit",
                                               "G1PeriodicGCInterval", "G1PeriodicGCSystemLoadThreshold",
                                               "HeapDumpAfterFullGC",  "HeapDumpBeforeFullGC",
                                               "HeapDumpGzipLevel",    "HeapDumpOnOutOfMemoryError",
                                               "HeapDumpPath",         "MaxHeapFreeRatio",
                                               "MinHeapFreeRatio",     "PrintClassHistogram",
                                               "PrintConcurrentLocks", "ShowCodeDetailsInExceptionMessages",
                                               "SoftMaxHeapSize"};

static entry_list entries; /* those that the command line gave, until `complete` adds the rest and sorts them */
static pthread_once_t completion = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards origins and values, against each other's changes */

/* The value in the form that `struct flag_state` has, for free(). */
static char *plain_value(const char *name, enum value_type type, const char *text) {
    uint64_t number;
    double real;
    if (type == VALUE_IS_REAL && !real_parse(text, &real))
        refuse("-XX:%s=%s: expected a number", name, text);
    if (type != VALUE_IS_WHOLE)
        return text_format("%s", text);
    if (!size_parse(text + (*text == '-'), &number))
        refuse("-XX:%s=%s: expected a whole number", name, text);
    return text_format("%s%lu", *text == '-' ? "-" : "", number);
}

static struct entry *search_first(size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(entries.items[i].name, name) == 0)
            return &entries.items[i];
    return NULL;
}

static struct entry *add_hotspot_flag(const struct hotspot_flag *flag) {
    VECTOR_PUSH(&entries, (struct entry){.name = text_format("%s", flag->name),
                                         .type = flag->type,
                                         .kept_value = plain_value(flag->name, flag->type, flag->default_value),
                                         .is_ignored = flag->fate != FATE_FIXED});
    return &entries.items[entries.count - 1];
}

bool flag_catalog_keep(const struct hotspot_flag *flag, const char *setting) {
    bool is_switch = flag->type == VALUE_IS_SWITCH;
    const char *text = flag_setting_value(setting, flag->name, is_switch);
    char *value = plain_value(flag->name, flag->type, text);
    SCOPED_FREE char *default_value = plain_value(flag->name, flag->type, flag->default_value);
    bool is_default = strcmp(value, default_value) == 0;
    if (flag->fate == FATE_FIXED && !is_default) {
        free(value);
        return false;
    }
    struct entry *entry = search_first(entries.count, flag->name);
    if (entry == NULL)
        entry = add_hotspot_flag(flag);
    free(entry->kept_value);
    entry->kept_value = value;
    entry->origin = FROM_COMMAND_LINE;
    return is_default;
}

/* A flag table has no type for real numbers, so the VM holds those as text. */
static enum value_type type_of(const struct flag *flag) {
    struct hotspot_flag hotspots;
    if (flag->type == FLAG_BOOL)
        return VALUE_IS_SWITCH;
    if (flag->type == FLAG_NUMBER || flag->type == FLAG_SIZE)
        return VALUE_IS_WHOLE;
    return hotspot_flag_find(flag->name, &hotspots) && hotspots.type == VALUE_IS_REAL ? VALUE_IS_REAL : VALUE_IS_TEXT;
}

static void add_if_missing(const struct hotspot_flag *flag, void *known_count) {
    if (flag->is_listed && search_first(*(size_t *)known_count, flag->name) == NULL)
        add_hotspot_flag(flag);
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const struct entry *)left)->name, ((const struct entry *)right)->name);
}

static void complete(void) {
    const struct flag *flag;
    for (size_t i = 0; (flag = flags_at(i)) != NULL; i++)
        VECTOR_PUSH(&entries, (struct entry){.name = flag->name,
                                             .type = type_of(flag),
                                             .origin = flag_was_given(flag) ? FROM_COMMAND_LINE : FROM_DEFAULT,
                                             .flag = flag});
    hotspot_flags_visit(add_if_missing, &(size_t){entries.count});
    qsort(entries.items, entries.count, sizeof *entries.items, by_name);
    for (size_t i = 1; i < entries.count; i++)
        ASSERT(by_name(&entries.items[i - 1], &entries.items[i]) != 0);
}

size_t flag_catalog_count(void) {
    pthread_once(&completion, complete);
    return entries.count;
}

static struct entry *entry_named(const char *name) {
    size_t count = flag_catalog_count();
    return bsearch(&(struct entry){.name = name}, entries.items, count, sizeof *entries.items, by_name);
}

static bool is_manageable(const char *name) {
    for (size_t i = 0; i < COUNT_OF(manageable_names); i++)
        if (strcmp(manageable_names[i], name) == 0)
            return true;
    return false;
}

static char *value_of(const struct entry *entry) {
    return entry->flag != NULL ? flag_value_text(entry->flag) : text_format("%s", entry->kept_value);
}

static struct flag_state state_of(const struct entry *entry) {
    pthread_mutex_lock(&lock);
    struct flag_state state = {.name = entry->name,
                               .type = entry->type,
                               .origin = entry->origin,
                               .is_ignored = entry->is_ignored,
                               .is_size = entry->flag != NULL && entry->flag->type == FLAG_SIZE,
                               .is_manageable = is_manageable(entry->name),
                               .value = value_of(entry)};
    pthread_mutex_unlock(&lock);
    return state;
}

struct flag_state flag_catalog_at(size_t position) {
    CHECK(position < flag_catalog_count());
    return state_of(&entries.items[position]);
}

bool flag_catalog_find(const char *name, struct flag_state *state) {
    const struct entry *entry = entry_named(name);
    if (entry != NULL)
        *state = state_of(entry);
    return entry != NULL;
}

struct change {
    const char *name, *value;
    enum flag_origin origin;
};

static uint64_t percentage_after(const struct change *change, const char *name) {
    SCOPED_FREE char *present = value_of(entry_named(name));
    uint64_t percentage;
    if (!size_parse(strcmp(change->name, name) == 0 ? change->value : present, &percentage) || percentage > 100)
        refuse("-XX:%s must be between 0 and 100", name);
    return percentage;
}

static void make_change(void *context) {
    const struct change *change = context;
    struct entry *entry = entry_named(change->name);
    if (entry == NULL)
        refuse("there is no flag %s", change->name);
    if (!is_manageable(entry->name))
        refuse("%s cannot be changed while the program runs; only the manageable flags can", entry->name);
    if (strstr(entry->name, "HeapFreeRatio") != NULL &&
        percentage_after(change, "MinHeapFreeRatio") > percentage_after(change, "MaxHeapFreeRatio"))
        refuse("MinHeapFreeRatio must be at most MaxHeapFreeRatio");
    const char *text = entry->type == VALUE_IS_SWITCH ? flag_switch_value(entry->name, change->value) : change->value;
    if (entry->flag != NULL) {
        flag_store(entry->flag, text);
    } else {
        char *value = plain_value(entry->name, entry->type, text);
        free(entry->kept_value);
        entry->kept_value = value;
    }
    entry->origin = change->origin;
}

char *flag_catalog_change(const char *name, const char *value, enum flag_origin origin) {
    pthread_mutex_lock(&lock);
    char *problem = refusal_of(make_change, &(struct change){name, value, origin});
    pthread_mutex_unlock(&lock);
    return problem;
}

void flag_state_print(const struct flag_state *state, FILE *out) {
    if (state->type == VALUE_IS_SWITCH)
        fprintf(out, "-XX:%c%s", strcmp(state->value, "true") == 0 ? '+' : '-', state->name);
    else
        fprintf(out, "-XX:%s=%s", state->name, state->value);
}

/* HotSpot's line also has the heap's sizes and the collector, however they were chosen. */
static bool is_always_shown(const struct flag_state *state) {
    bool is_collector = !state->is_ignored && fnmatch("Use*GC", state->name, 0) == 0;
    return strcmp(state->name, "InitialHeapSize") == 0 || strcmp(state->name, "MaxHeapSize") == 0 ||
           strcmp(state->name, "GC") == 0 || (is_collector && strcmp(state->value, "true") == 0);
}

void flag_catalog_print_given(FILE *out) {
    for (size_t i = 0; i < flag_catalog_count(); i++) {
        struct flag_state state = flag_catalog_at(i);
        if (state.origin != FROM_DEFAULT || is_always_shown(&state)) {
            flag_state_print(&state, out);
            fputc(' ', out);
        }
        free(state.value);
    }
    fputc('\n', out);
}

void flag_catalog_print_all(FILE *out) {
    static const char *const type_names[] = {
        [VALUE_IS_SWITCH] = "bool", [VALUE_IS_WHOLE] = "intx", [VALUE_IS_REAL] = "double", [VALUE_IS_TEXT] = "ccstr"};
    static const char *const origin_names[] = {[FROM_DEFAULT] = "default",
                                               [FROM_COMMAND_LINE] = "command line",
                                               [FROM_MANAGEMENT] = "management",
                                               [FROM_ATTACH] = "attach"};
    fputs("[Global flags]\n", out);
    for (size_t i = 0; i < flag_catalog_count(); i++) {
        struct flag_state state = flag_catalog_at(i);
        fprintf(out, "%9s %-40s = %-30s {%s%s} {%s}\n", state.is_size ? "size_t" : type_names[state.type], state.name,
                text_replace(state.value, '\n', ' '), state.is_ignored ? "ignored " : "",
                state.is_manageable ? "manageable" : "product", origin_names[state.origin]);
        free(state.value);
    }
}
