/* Choosing and loading the collector. */
#include "vm/boot/collectors.h"

#include "vm/base/flags.h"
#include "vm/base/memory.h"
#include "vm/base/relaunch.h"
#include "vm/base/text.h"
#include "vm/boot/java_home.h"
#include "vm/boot/second_start.h"
#include "vm/heap/heap.h"
#include "vm/instruments/options.h"

#include <dlfcn.h>
#include <string.h>

static const char *chosen = "appel";
static bool wants_help;
static const argument_list *relaunch_arguments; /* NULL if the process cannot start again */

/* HotSpot's flags that choose a collector: the flag, the collector here, and whether that is of the same design. */
#define ALIASES(X)                         \
    X(UseSerialGC, "appel", true)          \
    X(UseParallelGC, "parallel", true)     \
    X(UseParallelOldGC, "parallel", true)  \
    X(UseConcMarkSweepGC, "cms", true)     \
    X(UseG1GC, "g1", true)                 \
    X(UseShenandoahGC, "shenandoah", true) \
    X(UseZGC, "shenandoah", false)         \
    X(UseEpsilonGC, "epsilon", true)

#define AS_ENUM(flag, ...) ALIAS_##flag,
enum { ALIASES(AS_ENUM) ALIAS_LIMIT };

#define AS_ROW(name, nearest, is_same) {.flag = #name, .collector = (nearest), .is_same_design = (is_same)},
static struct alias {
    const char *flag, *collector;
    bool is_same_design;
    bool is_running; /* the flag's value, which programs read to learn their collector */
} aliases[] = {ALIASES(AS_ROW)};

static const struct alias *chosen_alias;

#define AS_FLAG(flag, collector, ...) \
    {#flag, FLAG_BOOL, &aliases[ALIAS_##flag].is_running, "without -XX:GC, choose " collector},
const struct flag collector_choice_flags[] = {
    {"GC", FLAG_TEXT, &chosen, "the collector: a name, a module's path, or `help` to list them",
     .was_given = &options_are_strict},
    ALIASES(AS_FLAG){NULL},
};

bool collector_choose(const char *setting) {
    if (strcasecmp(setting, "GC=help") == 0) {
        wants_help = true;
        return true;
    }
    if (text_after(setting, "GC=") != NULL)
        return flags_apply(setting);
    if (strcmp(setting, "+AggressiveHeap") == 0 && chosen_alias == NULL)
        chosen_alias = &aliases[ALIAS_UseParallelGC];
    for (const struct alias *alias = aliases; *setting != '\0' && alias < aliases + ALIAS_LIMIT; alias++) {
        if (strcmp(setting + 1, alias->flag) != 0 || !flags_apply(setting))
            continue;
        if (*setting == '+')
            chosen_alias = alias;
        else if (chosen_alias == alias)
            chosen_alias = NULL;
        return true;
    }
    return false;
}

bool collector_is_by_path(void) {
    return strpbrk(chosen, "/.") != NULL;
}

/* For free(). */
static char *installed_folder(void) {
    Dl_info library;
    CHECK(dladdr(&chosen, &library) != 0);
    SCOPED_FREE char *library_folder = folder_above(library.dli_fname, 1);
    return text_format("%s/collectors", library_folder);
}

/* Returns only if the process cannot start again. */
static void try_relaunch(void) {
    if (relaunch_arguments != NULL)
        second_start_begin(relaunch_arguments);
}

void collector_settle_aliases(void) {
    for (struct alias *alias = aliases; alias < aliases + ALIAS_LIMIT; alias++)
        alias->is_running = alias->is_same_design && strcmp(alias->collector, heap_collector()->name) == 0;
}

void collector_warn_of_other_design(void) {
    if (!options_are_strict && chosen_alias != NULL && !chosen_alias->is_same_design)
        warning("-XX:+%s runs the collector '%s', which is of another design; -XX:GC=help lists them all",
                chosen_alias->flag, chosen);
}

char *collectors_with_flag(const char *name) {
    SCOPED_FREE char *folder = installed_folder();
    bool needs_more_tls = false;
    char *names = heap_collectors_with_flag(name, folder, &needs_more_tls);
    if (needs_more_tls)
        try_relaunch();
    return names;
}

/* -XX:GC wins wherever it stands, so that a comparison is not undone by an alias in the program's own options. */
void collector_load(const argument_list *arguments, bool may_relaunch) {
    relaunch_arguments = may_relaunch && !process_was_relaunched() ? arguments : NULL;
    if (!options_are_strict && chosen_alias != NULL)
        chosen = chosen_alias->collector;
    SCOPED_FREE char *folder = installed_folder();
    if (wants_help && !options_are_strict) {
        try_relaunch();
        heap_print_collectors(folder);
        puts("Under every collector:");
        flags_print_help(stdout, heap_flags);
        flags_print_help(stdout, instrument_flags);
        exit(0);
    }
    if (heap_load_collector(chosen, folder) != NULL)
        return;
    try_relaunch();
    refuse("the collector '%s' needs more thread-local storage than is left; start the program with "
           "GLIBC_TUNABLES=" RELAUNCH_TUNABLE,
           chosen);
}

void collector_help_if_asked(void) {
    if (wants_help) {
        heap_print_collector(heap_collector());
        exit(0);
    }
}
