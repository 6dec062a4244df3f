/* A command-line flag as a table row. The VM, collectors and policies all declare theirs this way; the VM parses
 * them, checks their ranges and prints their help. A table ends with a row whose name is NULL. */
#ifndef MIDDEN_FLAG_H
#define MIDDEN_FLAG_H

#include <stdbool.h>
#include <stdint.h>

enum flag_type {
    FLAG_BOOL,   /* bool: -XX:+Name, -XX:-Name */
    FLAG_NUMBER, /* uint64_t: -XX:Name=12 */
    FLAG_SIZE,   /* uint64_t bytes: -XX:Name=12m */
    FLAG_CHOICE, /* unsigned, an index into `choices`: -XX:Name=first */
    FLAG_TEXT,   /* const char * */
    FLAG_LIST,   /* const char *: text that may be given many times; the values are joined by newlines */
};

struct flag {
    const char *name;
    enum flag_type type;
    void *value; /* holds the default until the command line is parsed */
    const char *help;
    uint64_t min, max;          /* inclusive, for numbers and sizes; a max of 0 means no limit */
    const char *const *choices; /* ends with NULL */
    bool *was_given;            /* optional: set when the user gave the flag */
    /* Optional, for text that may name a library, such as a policy: the flags that come with the present value, or
     * NULL. The VM sets such a flag before the others. `refuse` reports a bad value and does not return. */
    const struct flag *(*further_flags)(void (*refuse)(const char *format, ...));
};

#endif
