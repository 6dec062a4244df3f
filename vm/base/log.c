/* -Xlog:SELECTIONS:OUTPUT:DECORATORS:OPTIONS, as in JEP 158. The options are
 * applied while the VM has one thread; afterwards `lock` guards the outputs. */
#include "vm/base/log.h"

#include "vm/base/flags.h"
#include "vm/base/log_output.h"
#include "vm/base/log_selection.h"
#include "vm/base/text.h"
#include "vm/base/vector.h"

#include <pthread.h>
#include <string.h>

struct destination {
    char *name;
    VECTOR(struct log_selection) selections; /* the last that matches decides */
    struct log_output output;
};

static VECTOR(struct destination) destinations;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define AS_NAMES(name, short_name) #name, #short_name,
static const char *const decorator_names[] = {LOG_DECORATORS(AS_NAMES)};

enum { DEFAULT_DECORATORS = 1U << DECORATOR_uptime | 1U << DECORATOR_level | 1U << DECORATOR_tags };

static unsigned parse_decorators(char *text) {
    if (*text == '\0')
        return DEFAULT_DECORATORS;
    if (strcasecmp(text, "none") == 0)
        return 0;
    unsigned decorators = 0;
    while (text != NULL)
        decorators |=
            1U << log_name_position("decorator", strsep(&text, ","), decorator_names, COUNT_OF(decorator_names)) / 2;
    return decorators;
}

static void parse_file_options(struct log_output *output, char *text) {
    static const char *const names[] = {"filecount", "filesize"};
    uint64_t *values[] = {&output->max_file_count, &output->max_file_bytes};
    while (text != NULL && *text != '\0') {
        char *value = strsep(&text, ",");
        if (text_after(value, "foldmultilines=") != NULL) /* No message here has more than one line. */
            continue;
        size_t option = log_name_position("output option", strsep(&value, "="), names, COUNT_OF(names));
        if (value == NULL || !size_parse(value, values[option]))
            refuse("-Xlog: %s needs a number, as in filecount=5,filesize=20m", names[option]);
    }
}

static struct destination *destination_named(char *name, char *file_options) {
    name += strncmp(name, "file=", 5) == 0 ? 5 : 0;
    size_t length = strlen(name);
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name[length - 1] = '\0';
        name++;
    }
    for (size_t i = 0; i < destinations.count; i++)
        if (strcmp(destinations.items[i].name, name) == 0)
            return &destinations.items[i];
    struct log_output output = {.decorators = DEFAULT_DECORATORS, .max_file_count = 5, .max_file_bytes = 20 << 20};
    parse_file_options(&output, file_options);
    log_output_open(&output, name);
    VECTOR_PUSH(&destinations, (struct destination){.name = text_format("%s", name), .output = output});
    return &destinations.items[destinations.count - 1];
}

static void add_selections(struct destination *destination, char *selections) {
    while (selections != NULL)
        VECTOR_PUSH(&destination->selections, log_selection_parse(strsep(&selections, ",")));
}

void log_select(const char *selections, const char *output_name) {
    SCOPED_FREE char *list = text_format("%s", selections);
    SCOPED_FREE char *name = text_format("%s", output_name);
    add_selections(destination_named(name, NULL), list);
}

/* Cuts off the text up to the next colon that is not in quotes. */
static char *next_part(char **rest) {
    char *part = *rest, *end = part;
    for (bool is_quoted = false; *end != '\0' && (is_quoted || *end != ':'); end++)
        is_quoted ^= *end == '"';
    *rest = end + (*end == ':');
    *end = '\0';
    return part;
}

static _Noreturn void print_help(void) {
    puts("-Xlog[:[SELECTIONS][:[OUTPUT][:[DECORATORS][:OPTIONS]]]]\n"
         "  SELECTIONS  TAG[+TAG...][*][=LEVEL],... or all\n"
         "  LEVEL       trace, debug, info, warning, error or off; if not given, info after * or all, and else trace\n"
         "              at info:  gc, gc+start, gc+heap, gc+heap+exit, gc+marking, gc+census, safepoint,\n"
         "                        class+load, class+unload, class+init, module+load, exceptions\n"
         "              at debug: gc+phases, gc+age, monitorinflation, monitorinflation+owner, jni+resolve\n"
         "  OUTPUT      stdout, stderr or file=PATH, where %p is the process and %t the time\n"
         "  OPTIONS     filecount=5,filesize=20m  how a file is rotated; filecount=0 for never");
    fputs("  DECORATORS  none", stdout);
    for (size_t i = 0; i < COUNT_OF(decorator_names); i += 2)
        printf(", %s", decorator_names[i]);
    puts("\n-Xlog:disable turns off what earlier options turned on.");
    exit(0);
}

static void disable_all(void) {
    for (size_t i = 0; i < destinations.count; i++)
        while (destinations.items[i].selections.count > 0)
            free(destinations.items[i].selections.items[--destinations.items[i].selections.count].tags);
}

void log_configure(const char *option) {
    if (*option != '\0' && *option != ':')
        refuse("-Xlog%s: expected a colon, as in -Xlog:gc", option);
    if (strcmp(option, ":help") == 0)
        print_help();
    if (strcmp(option, ":disable") == 0) {
        disable_all();
        return;
    }
    if (strcmp(option, ":async") == 0) /* It changes when lines are written, not which. */
        return;
    SCOPED_FREE char *copy = text_format("%s", option + (*option == ':'));
    char *rest = copy, all[] = "all", standard_output[] = "stdout";
    char *selections = next_part(&rest), *name = next_part(&rest), *decorators = next_part(&rest);
    unsigned decorator_bits = parse_decorators(decorators);
    struct destination *destination = destination_named(*name == '\0' ? standard_output : name, rest);
    destination->output.decorators = decorator_bits;
    add_selections(destination, *selections == '\0' ? all : selections);
}

static bool is_selected(const struct destination *destination, const char *tags, enum log_level level) {
    for (size_t i = destination->selections.count; i-- > 0;)
        if (log_selection_matches(&destination->selections.items[i], tags))
            return level >= destination->selections.items[i].level;
    return false;
}

bool log_enabled(const char *tags) {
    for (size_t i = 0; i < destinations.count; i++)
        if (is_selected(&destinations.items[i], tags, log_level_of(tags)))
            return true;
    return false;
}

bool log_goes_to_stdout(const char *tags) {
    for (size_t i = 0; i < destinations.count; i++)
        if (destinations.items[i].output.stream == stdout)
            return is_selected(&destinations.items[i], tags, log_level_of(tags));
    return false;
}

static void write_line(const char *tags, enum log_level level, const char *format, va_list arguments) {
    SCOPED_FREE char *message = text_format_v(format, arguments);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < destinations.count; i++)
        if (is_selected(&destinations.items[i], tags, level))
            log_output_write(&destinations.items[i].output, log_level_names[level], tags, message);
    pthread_mutex_unlock(&lock);
}

void log_line(const char *tags, const char *format, ...) {
    if (!log_enabled(tags))
        return;
    va_list arguments;
    va_start(arguments, format);
    write_line(tags, log_level_of(tags), format, arguments);
    va_end(arguments);
}

void log_debug_line(const char *tags, const char *format, ...) {
    if (!log_enabled(tags))
        return;
    va_list arguments;
    va_start(arguments, format);
    write_line(tags, LEVEL_DEBUG, format, arguments);
    va_end(arguments);
}
