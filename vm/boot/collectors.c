/* Choosing and loading the collector. */
#include "vm/boot/collectors.h"

#include "vm/base/flags.h"
#include "vm/base/memory.h"
#include "vm/base/relaunch.h"
#include "vm/boot/java_home.h"
#include "vm/boot/second_start.h"
#include "vm/heap/heap.h"
#include "vm/instruments/options.h"

#include <dlfcn.h>
#include <string.h>

static const char *chosen = "appel";
static bool was_named, wants_help;

const struct flag collector_choice_flags[] = {
    {"GC", FLAG_TEXT, &chosen, "the collector: a name, a module's path, or `help` to list them",
     .was_given = &was_named},
    {NULL},
};

static const struct {
    const char *flag, *collector;
} aliases[] = {
    {"UseSerialGC", "appel"},
    {"UseParallelGC", "parallel"},
    {"UseParallelOldGC", "parallel"},
    {"UseConcMarkSweepGC", "cms"},
    {"UseG1GC", "g1"},
    {"UseShenandoahGC", "g1"},
    {"UseZGC", "g1"},
    {"UseEpsilonGC", "epsilon"},
};

const char *collector_alias_at(size_t position) {
    return position < COUNT_OF(aliases) ? aliases[position].flag : NULL;
}

/* -XX:GC wins wherever it stands, so that a comparison is not undone by an alias in the program's own options. */
bool collector_choose(const char *option) {
    if (strcasecmp(option, "GC=help") == 0) {
        wants_help = true;
        return true;
    }
    if (strncmp(option, "GC=", strlen("GC=")) == 0)
        return flags_apply(option);
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if ((*option == '+' || *option == '-') && strcmp(option + 1, aliases[i].flag) == 0) {
            if (*option == '+' && !was_named)
                chosen = aliases[i].collector;
            return true;
        }
    }
    return false;
}

bool collector_is_by_path(void) {
    return strpbrk(chosen, "/.") != NULL;
}

void collector_load(const argument_list *arguments, bool may_relaunch) {
    may_relaunch &= !process_was_relaunched();
    Dl_info library;
    CHECK(dladdr(&chosen, &library) != 0);
    SCOPED_FREE char *library_folder = folder_above(library.dli_fname, 1);
    SCOPED_FREE char *folder = text_format("%s/collectors", library_folder);
    if (wants_help && !was_named) {
        if (may_relaunch)
            second_start_begin(arguments);
        heap_print_collectors(folder);
        puts("Under every collector:");
        flags_print_help(stdout, heap_flags);
        flags_print_help(stdout, instrument_flags);
        exit(0);
    }
    if (heap_load_collector(chosen, folder) != NULL)
        return;
    if (may_relaunch)
        second_start_begin(arguments);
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
