/* Parsing and printing -XX flags from their table rows. Flags are registered and applied while the VM has one thread.
 */
#include "vm/base/flags.h"

#include "vm/base/vector.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <string.h>

struct registration {
    const struct flag *flag;
    bool was_given;
};

static VECTOR(struct registration) registry;
static const char size_suffixes[] = "kmgt";

static struct registration *registration_of(const char *name) {
    for (size_t i = 0; i < registry.count; i++)
        if (strcmp(registry.items[i].flag->name, name) == 0)
            return &registry.items[i];
    return NULL;
}

void flags_register(const struct flag *table) {
    for (const struct flag *flag = table; flag != NULL && flag->name != NULL; flag++) {
        const struct flag *known = flags_find(flag->name);
        if (known == NULL)
            VECTOR_PUSH(&registry, (struct registration){flag});
        else if (known->value != flag->value)
            refuse("the flag -XX:%s is declared twice; a collector's flags need names of their own", flag->name);
    }
}

const struct flag *flags_find(const char *name) {
    struct registration *registration = registration_of(name);
    return registration == NULL ? NULL : registration->flag;
}

const struct flag *flags_at(size_t position) {
    return position < registry.count ? registry.items[position].flag : NULL;
}

bool flag_was_given(const struct flag *flag) {
    struct registration *registration = registration_of(flag->name);
    return registration != NULL && registration->was_given;
}

bool size_parse(const char *text, uint64_t *size_bytes) {
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    unsigned shift = 0;
    if (*end != '\0') {
        const char *suffix = strchr(size_suffixes, tolower((unsigned char)*end));
        if (suffix == NULL || end[1] != '\0')
            return false;
        shift = 10 * (suffix - size_suffixes + 1);
    }
    if (errno != 0 || number > UINT64_MAX >> shift)
        return false;
    *size_bytes = number << shift;
    return true;
}

bool real_parse(const char *text, double *number) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* The class library sets the user's, which may want a comma. */
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && *end == '\0';
}

/* A size takes the largest suffix that keeps it exact. */
static char *number_text(const struct flag *flag, uint64_t number) {
    int suffix = -1;
    for (; flag->type == FLAG_SIZE && number != 0 && number % 1024 == 0 && suffix < 3; suffix++)
        number /= 1024;
    return suffix < 0 ? text_format("%" PRIu64, number) : text_format("%" PRIu64 "%c", number, size_suffixes[suffix]);
}

/* How the flag is written, as in "-XX:Name=SIZE". */
static char *usage_of(const struct flag *flag) {
    if (flag->type == FLAG_BOOL)
        return text_format("-XX:[+|-]%s", flag->name);
    if (flag->type != FLAG_CHOICE)
        return text_format("-XX:%s=%s", flag->name,
                           flag->type == FLAG_NUMBER ? "N"
                           : flag->type == FLAG_SIZE ? "SIZE"
                                                     : "TEXT");
    char *usage = text_format("-XX:%s", flag->name);
    for (size_t i = 0; flag->choices[i] != NULL; i++) {
        SCOPED_FREE char *shorter = usage;
        usage = text_format("%s%c%s", shorter, i == 0 ? '=' : '|', flag->choices[i]);
    }
    return usage;
}

static uint64_t parse_number(const struct flag *flag, const char *text) {
    uint64_t number;
    if (!size_parse(text, &number))
        refuse("-XX:%s=%s: expected %s", flag->name, text,
               flag->type == FLAG_SIZE ? "a size such as 4096, 64m or 1g" : "a whole number that is not negative");
    if (flag->max == 0 && number < flag->min)
        refuse("-XX:%s=%s: the value must be at least %s", flag->name, text, number_text(flag, flag->min));
    if (flag->max != 0 && (number < flag->min || number > flag->max))
        refuse("-XX:%s=%s: the value must be between %s and %s", flag->name, text, number_text(flag, flag->min),
               number_text(flag, flag->max));
    return number;
}

static unsigned parse_choice(const struct flag *flag, const char *text) {
    for (unsigned i = 0; flag->choices[i] != NULL; i++)
        if (strcasecmp(flag->choices[i], text) == 0)
            return i;
    refuse("-XX:%s=%s: no such choice; use %s", flag->name, text, usage_of(flag));
}

char *flag_setting_name(const char *setting) {
    const char *name = setting + (*setting == '+' || *setting == '-');
    return text_format("%.*s", (int)strcspn(name, "=:"), name);
}

/* NULL if the setting has the wrong form. HotSpot's options for its flight recorder follow a colon. */
static const char *value_in(const char *setting, const char *name, bool is_switch) {
    bool has_sign = *setting == '+' || *setting == '-';
    const char *rest = setting + has_sign + strlen(name);
    if (is_switch)
        return !has_sign || *rest != '\0' ? NULL : *setting == '+' ? "true" : "false";
    return has_sign || *rest == '\0' ? NULL : rest + 1;
}

const char *flag_setting_value(const char *setting, const char *name, bool is_switch) {
    const char *value = value_in(setting, name, is_switch);
    if (value != NULL)
        return value;
    if (is_switch)
        refuse("-XX:%s: write -XX:+%s to turn it on, or -XX:-%s to turn it off", setting, name, name);
    const struct flag *flag = flags_find(name);
    refuse("-XX:%s: this flag takes a value; write %s", setting,
           flag != NULL ? usage_of(flag) : text_format("-XX:%s=VALUE", name));
}

const char *flag_switch_value(const char *name, const char *text) {
    if (strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0)
        return "true";
    if (strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0)
        return "false";
    refuse("%s is true or false, not '%s'", name, text);
}

/* A text that is replaced is not freed, as another thread may be reading it. */
void flag_store(const struct flag *flag, const char *text) {
    const char **stored_text = flag->value;
    switch (flag->type) {
    case FLAG_BOOL:
        *(bool *)flag->value = strcmp(text, "true") == 0;
        break;
    case FLAG_NUMBER:
    case FLAG_SIZE:
        *(uint64_t *)flag->value = parse_number(flag, text);
        break;
    case FLAG_CHOICE:
        *(unsigned *)flag->value = parse_choice(flag, text);
        break;
    case FLAG_TEXT:
    case FLAG_LIST:
        /* Release: a thread that finds the pointer finds the text behind it. */
        __atomic_store_n(stored_text,
                         flag->type == FLAG_LIST && *stored_text != NULL && **stored_text != '\0'
                             ? text_format("%s\n%s", *stored_text, text)
                             : text_format("%s", text),
                         __ATOMIC_RELEASE);
        break;
    }
}

bool flags_apply(const char *setting) {
    SCOPED_FREE char *name = flag_setting_name(setting);
    struct registration *registration = registration_of(name);
    if (registration == NULL)
        return false;
    const struct flag *flag = registration->flag;
    flag_store(flag, flag_setting_value(setting, name, flag->type == FLAG_BOOL));
    registration->was_given = true;
    if (flag->was_given != NULL)
        *flag->was_given = true;
    if (flag->further_flags != NULL)
        flags_register(flag->further_flags(refuse));
    return true;
}

void flags_apply_early(const char *setting) {
    SCOPED_FREE char *name = flag_setting_name(setting);
    const struct flag *flag = flags_find(name);
    if (flag != NULL && flag->further_flags != NULL)
        flags_apply(setting);
}

bool flags_include(const struct flag *table, const char *name) {
    for (const struct flag *flag = table; flag != NULL && flag->name != NULL; flag++)
        if (strcmp(flag->name, name) == 0 ||
            (flag->further_flags != NULL && flags_include(flag->further_flags(refuse), name)))
            return true;
    return false;
}

char *flag_value_text(const struct flag *flag) {
    switch (flag->type) {
    case FLAG_BOOL:
        return text_format("%s", *(bool *)flag->value ? "true" : "false");
    case FLAG_CHOICE:
        return text_format("%s", flag->choices[*(unsigned *)flag->value]);
    case FLAG_TEXT:
    case FLAG_LIST:
        return text_format("%s", *(const char **)flag->value == NULL ? "" : *(const char **)flag->value);
    default:
        return text_format("%" PRIu64, *(uint64_t *)flag->value);
    }
}

void flags_print_help(FILE *out, const struct flag *table) {
    for (const struct flag *flag = table; flag != NULL && flag->name != NULL; flag++) {
        SCOPED_FREE char *usage = usage_of(flag);
        SCOPED_FREE char *value =
            flag->type == FLAG_SIZE ? number_text(flag, *(uint64_t *)flag->value) : flag_value_text(flag);
        fprintf(out, *value == '\0' ? "  %s%s\n      %s\n" : "  %s  (default %s)\n      %s\n", usage, value,
                flag->help);
        if (flag->further_flags != NULL)
            flags_print_help(out, flag->further_flags(refuse));
    }
}
