/* The flags that print the others. */
#include "vm/boot/flag_reports.h"

#include "vm/base/flag_catalog.h"

#include <stdlib.h>

static bool prints_final_flags, prints_given_flags, only_prints_flags;

const struct flag flag_report_flags[] = {
    {"PrintFlagsFinal", FLAG_BOOL, &prints_final_flags, "print every flag's value at start-up"},
    {"PrintFlagsInitial", FLAG_BOOL, &only_prints_flags, "print them, and exit"},
    {"PrintCommandLineFlags", FLAG_BOOL, &prints_given_flags,
     "print the flags that were given, the collector and the heap's sizes"},
    {NULL},
};

void flag_reports_print(void) {
    if (prints_given_flags)
        flag_catalog_print_given(stdout);
    if (prints_final_flags || only_prints_flags)
        flag_catalog_print_all(stdout);
    fflush(stdout);
    if (only_prints_flags)
        exit(0);
}
