/* A flag is the VM's or the collector's, or one of HotSpot's with a fate in its table, or else a mistake. */
#include "vm/boot/flag_options.h"

#include "vm/base/flag_catalog.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/text.h"
#include "vm/boot/collectors.h"
#include "vm/boot/crash.h"
#include "vm/boot/derived_flags.h"
#include "vm/boot/flag_reports.h"
#include "vm/boot/layouts.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/heap.h"
#include "vm/instruments/options.h"
#include "vm/interp/interpreter.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/bytecode/null_pointer.h"
#include "vm/natives/process/exit.h"
#include "vm/natives/tools/tools.h"
#include "vm/runtime/options.h"

#include <sys/param.h>

static bool ignores_unknown_flags;

static const struct flag option_flags[] = {
    {"IgnoreUnrecognizedVMOptions", FLAG_BOOL, &ignores_unknown_flags, "pass over unknown -X and -XX options"},
    {NULL},
};

static const struct flag *const flag_tables[] = {
    collector_choice_flags, heap_flags,   instrument_flags, runtime_flags,     loader_flags, interpreter_flags,
    compiler_flags,         option_flags, derived_flags,    flag_report_flags, layout_flags, exit_flags,
    counter_flags,          attach_flags, crash_flags,      null_pointer_flags};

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
    collector_settle_aliases();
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
    puts("\nHotSpot's other flags are accepted too. -XX:+PrintFlagsFinal marks those that do nothing as `ignored`.");
    exit(0);
}

struct search {
    const char *typed, *nearest;
    bool is_switch;
};

static void consider(struct search *search, const char *name, bool is_switch) {
    if (name_nearer(search->nearest, name, search->typed) == name)
        *search = (struct search){search->typed, text_format("%s", name), is_switch};
}

static void consider_hotspots(const struct hotspot_flag *flag, void *search) {
    consider(search, flag->name, flag->type == VALUE_IS_SWITCH);
}

/* As it would be typed, or NULL if no flag is near. */
static const char *nearest_flag(const char *name) {
    struct search search = {.typed = name};
    for (size_t i = 0; flags_at(i) != NULL; i++)
        consider(&search, flags_at(i)->name, flags_at(i)->type == FLAG_BOOL);
    hotspot_flags_visit(consider_hotspots, &search);
    return search.nearest == NULL ? NULL : text_format("-XX:%s%s", search.is_switch ? "+" : "", search.nearest);
}

static _Noreturn void refuse_missing_flag(const char *typed, const char *name) {
    const char *owners = collectors_with_flag(name);
    if (owners != NULL)
        refuse("%s: the collector '%s' does not have -XX:%s, which is for %s; -XX:+IgnoreUnrecognizedVMOptions runs "
               "without it",
               typed, heap_collector()->name, name, owners);
    refuse("%s: neither the VM nor any collector has this flag%s -XX:help and -XX:GC=help list them all, and "
           "-XX:+IgnoreUnrecognizedVMOptions runs without it",
           typed, name_suggestion(nearest_flag(name)));
}

/* For a flag that neither the VM nor the running collector has. */
static void follow_fate(const struct hotspot_flag *flag, const char *setting, const char *typed) {
    if (flag->fate == FATE_REFUSED)
        refuse("%s: %s", typed, flag->advice);
    if (flag->fate == FATE_ABSENT) {
        refuse_or_warn("%s: %s", typed, flag->advice);
        return;
    }
    if (flag->fate == FATE_COLLECTOR && options_are_strict)
        refuse_missing_flag(typed, flag->name);
    bool is_default = flag_catalog_keep(flag, setting);
    if (flag->fate == FATE_COLLECTOR)
        warning("%s changes nothing: the collector '%s' does not have -XX:%s", typed, heap_collector()->name,
                flag->name);
    else if (flag->fate == FATE_WARNED)
        warning("%s changes nothing: midden does not have the part of HotSpot that it controls", typed);
    else if (flag->fate == FATE_FIXED && !is_default)
        warning("%s changes nothing: on midden %s is always %s", typed, flag->name, flag->default_value);
}

/* A value that only HotSpot takes becomes the nearest that midden does. False if the setting has no such value. */
static bool apply_nearest_value(const struct flag *flag, const char *setting, const char *typed) {
    const char *equals = strchr(setting, '=');
    uint64_t value;
    if (options_are_strict || (flag->type != FLAG_NUMBER && flag->type != FLAG_SIZE) || equals == NULL ||
        !size_parse(equals + 1, &value) || !hotspot_range_is_wider(flag->name, value))
        return false;
    uint64_t nearest = MAX(flag->min, flag->max == 0 ? value : MIN(value, flag->max));
    if (nearest == value)
        return false;
    SCOPED_FREE char *adjusted = text_format("%s=%lu", flag->name, nearest);
    warning("%s is past midden's limit; using -XX:%s", typed, adjusted);
    return flags_apply(adjusted);
}

static void keep_quietly(void *setting) {
    SCOPED_FREE char *name = flag_setting_name(setting);
    struct hotspot_flag flag;
    if (hotspot_flag_find(name, &flag) && flag.fate != FATE_ABSENT && flag.fate != FATE_REFUSED)
        flag_catalog_keep(&flag, setting);
}

void flag_option_apply(const char *setting, const char *typed) {
    if (strcmp(setting, "help") == 0)
        print_help();
    if (collector_choose(setting))
        return;
    SCOPED_FREE char *name = flag_setting_name(setting);
    const struct flag *flag = flags_find(name);
    struct hotspot_flag hotspots;
    if (flag != NULL) {
        if (!apply_nearest_value(flag, setting, typed))
            flags_apply(setting);
    } else if (ignores_unknown_flags) {
        free(refusal_of(keep_quietly, (void *)setting));
    } else if (hotspot_flag_find(name, &hotspots)) {
        follow_fate(&hotspots, setting, typed);
    } else {
        refuse_missing_flag(typed, name);
    }
}

void flag_options_end(void) {
    collector_settle_aliases();
    collector_warn_of_other_design();
    derived_flags_resolve();
}
