/* The flags as tools and programs see them: midden's own, and HotSpot's product flags, in order of name. A flag of
 * HotSpot's that does nothing here is "ignored": it only keeps the value that it was given. Any thread may call these,
 * once the command line has been applied. */
#ifndef VM_BASE_FLAG_CATALOG_H
#define VM_BASE_FLAG_CATALOG_H

#include "vm/base/hotspot_flags.h"

#include <stdio.h>

enum flag_origin { FROM_DEFAULT, FROM_COMMAND_LINE, FROM_MANAGEMENT, FROM_ATTACH };

/* A flag at one moment. */
struct flag_state {
    const char *name;
    enum value_type type;
    enum flag_origin origin;
    bool is_ignored, is_size;
    bool is_manageable; /* it may be changed while the program runs */
    char *value;        /* for free(); a switch is "true" or "false", and a whole number has no suffix */
};

/* During start-up: keeps the value of an ignored flag. `setting` is what follows "-XX:". Refuses a wrong form. Returns
 * whether the value is the default. */
bool flag_catalog_keep(const struct hotspot_flag *flag, const char *setting);

size_t flag_catalog_count(void);
struct flag_state flag_catalog_at(size_t position);
/* False if there is no such flag. */
bool flag_catalog_find(const char *name, struct flag_state *state);
/* Changes a manageable flag. Returns NULL, or what was wrong, for free(). */
char *flag_catalog_change(const char *name, const char *value, enum flag_origin origin);

/* In the shapes of -XX:+PrintFlagsFinal and -XX:+PrintCommandLineFlags, which scripts read. */
void flag_catalog_print_all(FILE *out);
void flag_catalog_print_given(FILE *out);
/* As it would be typed, such as "-XX:+UseTLAB". */
void flag_state_print(const struct flag_state *state, FILE *out);

#endif
