/* Selections as in JEP 158, but that naming a set of tags exactly, with no level, shows it whatever its level. */
#include "vm/base/log_selection.h"

#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"

#include <string.h>

const char *const log_level_names[] = {"trace", "debug", "info", "warning", "error", "off"};

static bool allows_any_gc_tag;

/* HotSpot's, so that a script written for it is accepted even where midden has nothing to say. */
/* clang-format off */
static const char *const tag_names[] = {
    "add", "age", "alloc", "annotation", "arguments", "attach", "barrier", "biasedlocking", "blocks", "bot",
    "breakpoint", "bytecode", "cds", "census", "class", "classhisto", "cleanup", "codecache", "compaction",
    "compilation", "condy", "constantpool", "constraints", "container", "coops", "cpu", "cset", "data", "datacreation",
    "dcmd", "decoder", "defaultmethods", "director", "dump", "dynamic", "ergo", "event", "exceptions", "exit",
    "fingerprint", "free", "freelist", "gc", "handshake", "hashtables", "heap", "humongous", "ihop", "iklass", "indy",
    "init", "inlining", "install", "interpreter", "itables", "jfr", "jit", "jni", "jvmci", "jvmti", "lambda", "library",
    "liveness", "load", "loader", "logging", "malloc", "map", "mark", "marking", "membername", "memops", "metadata",
    "metaspace", "methodcomparator", "methodhandles", "mirror", "mmu", "module", "monitorinflation", "monitormismatch",
    "nestmates", "nmethod", "nmt", "normalize", "numa", "objecttagging", "obsolete", "oldobject", "oom", "oopmap",
    "oops", "oopstorage", "os", "owner", "pagesize", "parser", "patch", "path", "perf", "periodic", "phases", "plab",
    "placeholders", "preorder", "preview", "promotion", "protectiondomain", "ptrqueue", "purge", "record", "redefine",
    "ref", "refine", "region", "reloc", "remset", "resolve", "safepoint", "sampling", "scavenge", "sealed", "setting",
    "smr", "stackbarrier", "stackmap", "stacktrace", "stackwalk", "start", "startup", "startuptime", "state", "stats",
    "streaming", "stringdedup", "stringtable", "subclass", "survivor", "suspend", "sweep", "symboltable", "system",
    "table", "task", "thread", "throttle", "time", "timer", "tlab", "tracking", "trimnative", "unload", "unshareable",
    "update", "valuebasedclasses", "verification", "verify", "vmmutex", "vmoperation", "vmthread", "vtables",
    "vtablestubs", "workgang"};
/* clang-format on */

void log_allow_any_gc_tag(void) {
    allows_any_gc_tag = true;
}

enum log_level log_level_of(const char *tags) {
    static const char *const detailed[] = {"gc+phases", "gc+age", "monitorinflation", "monitorinflation+owner",
                                           "jni+resolve"};
    for (size_t i = 0; i < COUNT_OF(detailed); i++)
        if (strcmp(tags, detailed[i]) == 0)
            return LEVEL_DEBUG;
    return LEVEL_INFO;
}

size_t log_name_position(const char *kind, const char *name, const char *const *names, size_t count) {
    const char *nearest = NULL;
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(name, names[i]) == 0)
            return i;
    for (size_t i = 0; i < count; i++)
        nearest = name_nearer(nearest, names[i], name);
    refuse("-Xlog: there is no %s '%s'%s See -Xlog:help", kind, name, name_suggestion(nearest));
}

/* Whether `tag`, which ends at a '+' or a zero byte, is among `tags`. */
static bool has_tag(const char *tags, const char *tag) {
    size_t length = strcspn(tag, "+");
    for (; *tags != '\0'; tags += *tags == '+') {
        size_t other_length = strcspn(tags, "+");
        if (other_length == length && strncasecmp(tags, tag, length) == 0)
            return true;
        tags += other_length;
    }
    return false;
}

static bool has_all_tags(const char *tags, const char *wanted) {
    for (; *wanted != '\0'; wanted += *wanted == '+') {
        if (!has_tag(tags, wanted))
            return false;
        wanted += strcspn(wanted, "+");
    }
    return true;
}

bool log_selection_matches(const struct log_selection *selection, const char *tags) {
    return has_all_tags(tags, selection->tags) && (selection->allows_more_tags || has_all_tags(selection->tags, tags));
}

struct log_selection log_selection_parse(char *text) {
    char *tags = strsep(&text, "=");
    size_t length = strlen(tags);
    bool has_star = length > 0 && tags[length - 1] == '*';
    tags[length - has_star] = '\0';
    bool is_all = strcasecmp(tags, "all") == 0;
    struct log_selection selection = {text_format("%s", is_all ? "" : tags), has_star || is_all};
    if (text != NULL)
        selection.level = log_name_position("level", text, log_level_names, LEVEL_LIMIT);
    else
        selection.level = selection.allows_more_tags ? LEVEL_INFO : LEVEL_TRACE;
    if (!is_all && !(allows_any_gc_tag && has_tag(tags, "gc")))
        while (tags != NULL)
            log_name_position("tag", strsep(&tags, "+"), tag_names, COUNT_OF(tag_names));
    return selection;
}
