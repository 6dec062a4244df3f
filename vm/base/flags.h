/* The -XX flags of this process: tables registered by the VM's layers and by the collector. A "setting" is
 * what follows "-XX:" in an option. */
#ifndef VM_BASE_FLAGS_H
#define VM_BASE_FLAGS_H

#include <midden/flag.h>

#include <stddef.h>
#include <stdio.h>

void flags_register(const struct flag *table);
const struct flag *flags_find(const char *name); /* NULL if unknown */
const struct flag *flags_at(size_t position);    /* NULL past the last */
/* Refuses a wrong form or value; false if no such flag is registered. */
bool flags_apply(const char *setting);
/* For a first pass over the options: applies one only if its flag brings further flags. */
void flags_apply_early(const char *setting);
/* For a table that need not be registered. It looks at further flags too. */
bool flags_include(const struct flag *table, const char *name);

char *flag_setting_name(const char *setting); /* for free() */
/* "true" or "false" for a switch, and else what follows the name. Refuses a wrong form. */
const char *flag_setting_value(const char *setting, const char *name, bool is_switch);
/* The same two words, from what a tool sends for a switch. Refuses other text. */
const char *flag_switch_value(const char *name, const char *text);
/* Takes such a value. Refuses a wrong one. */
void flag_store(const struct flag *flag, const char *text);

bool flag_was_given(const struct flag *flag);
char *flag_value_text(const struct flag *flag); /* for free() */
void flags_print_help(FILE *out, const struct flag *table);

/* Reads "64m", "1G", "4096". False if it is no size, or does not fit. */
bool size_parse(const char *text, uint64_t *size_bytes);
/* Reads "75" or "12.5", with a point in every locale. */
bool real_parse(const char *text, double *number);

#endif
