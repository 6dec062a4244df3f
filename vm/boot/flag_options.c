/* A flag is the VM's or the collector's, or one of HotSpot's that has no row here, or else a mistake. */
#include "vm/boot/flag_options.h"

#include "vm/base/embedder.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/text.h"
#include "vm/boot/collectors.h"
#include "vm/boot/crash.h"
#include "vm/boot/flag_reports.h"
#include "vm/boot/hotspot_flags.h"
#include "vm/boot/layouts.h"
#include "vm/heap/heap.h"
#include "vm/instruments/options.h"
#include "vm/interp/interpreter.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/bytecode/null_pointer.h"
#include "vm/natives/process/exit.h"
#include "vm/natives/process/settings.h"
#include "vm/runtime/options.h"

static bool ignores_unknown_flags, has_direct_limit, has_box_limit;
static uint64_t direct_limit_bytes, box_limit = 127;

static const struct flag option_flags[] = {
    {"MaxDirectMemorySize", FLAG_SIZE, &direct_limit_bytes, "the bound on direct buffers; if not given, the heap's",
     .max = INT64_MAX, .was_given = &has_direct_limit},
    {"AutoBoxCacheMax", FLAG_NUMBER, &box_limit, "the largest value that Integer.valueOf caches", .max = INT32_MAX,
     .was_given = &has_box_limit},
    {"IgnoreUnrecognizedVMOptions", FLAG_BOOL, &ignores_unknown_flags, "pass over unknown -X and -XX options"},
    {NULL},
};

static const struct flag *const flag_tables[] = {
    collector_choice_flags, heap_flags,        instrument_flags, runtime_flags, loader_flags, interpreter_flags,
    option_flags,           flag_report_flags, layout_flags,     exit_flags,    crash_flags,  null_pointer_flags};

bool unknown_options_are_ignored(void) {
    return ignores_unknown_flags;
}

void flag_options_begin(const argument_list *arguments, bool ignores_unknown, bool may_relaunch) {
    for (size_t i = 0; i < COUNT_OF(flag_tables); i++)
        flags_register(flag_tables[i]);
    ignores_unknown_flags = ignores_unknown;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *setting = text_after(arguments->items[i], "-XX:");
        if (setting != NULL && !collector_choose(setting) && strstr(setting, "IgnoreUnrecognizedVMOptions") != NULL)
            flags_apply(setting);
    }
    collector_load(arguments, may_relaunch);
    for (size_t i = 0; i < arguments->count; i++) {
        const char *setting = text_after(arguments->items[i], "-XX:");
        if (setting != NULL)
            flags_apply_early(setting);
    }
    collector_help_if_asked();
    if (collector_is_by_path())
        log_allow_any_gc_tag();
}

static _Noreturn void print_help(void) {
    puts("The VM's flags (-XX:GC=help lists each collector's):");
    for (size_t i = 0; i < COUNT_OF(flag_tables); i++)
        flags_print_help(stdout, flag_tables[i]);
    puts("\nHotSpot's flags that are accepted and change nothing:");
    hotspot_flags_print(stdout);
    exit(0);
}

static _Noreturn void refuse_flag(const char *setting, const char *name) {
    const char *nearest = flags_at(0)->name;
    for (size_t i = 1; flags_at(i) != NULL; i++)
        nearest = name_nearer(nearest, flags_at(i)->name, name);
    for (size_t i = 0; collector_alias_at(i) != NULL; i++)
        nearest = name_nearer(nearest, collector_alias_at(i), name);
    bool is_switch = flags_find(nearest) == NULL || flags_find(nearest)->type == FLAG_BOOL;
    refuse("-XX:%s: neither the VM nor the collector '%s' has this flag; the nearest is -XX:%s%s. -XX:help and "
           "-XX:GC=help list them all, and -XX:+IgnoreUnrecognizedVMOptions runs without it",
           setting, heap_collector()->name, is_switch ? "+" : "", nearest);
}

void flag_option_apply(const char *setting) {
    if (strcmp(setting, "help") == 0)
        print_help();
    if (collector_choose(setting) || flags_apply(setting))
        return;
    const char *start = setting + (*setting == '+' || *setting == '-');
    SCOPED_FREE char *name = text_format("%.*s", (int)strcspn(start, "="), start);
    enum hotspot_flag kind = ignores_unknown_flags ? HOTSPOT_FLAG_IDLE : hotspot_flag_kind(name);
    if (kind == HOTSPOT_FLAG_UNKNOWN)
        refuse_flag(setting, name);
    if (kind == HOTSPOT_FLAG_TUNING)
        message_print(stderr, "midden: warning: -XX:%s changes nothing: no collector here has what it tunes\n",
                      setting);
}

static void set_number_property(const char *key, uint64_t number) {
    SCOPED_FREE char *text = text_format("%lu", number);
    property_set(key, text);
}

void flag_options_end(void) {
    if (has_direct_limit)
        set_number_property("sun.nio.MaxDirectMemorySize", direct_limit_bytes);
    if (has_box_limit)
        set_number_property("java.lang.Integer.IntegerCache.high", box_limit);
}
