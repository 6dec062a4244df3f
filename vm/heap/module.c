/* Finding, loading and checking a collector module. */
#include "vm/base/flags.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

const struct collector *collector;

struct installed {
    struct dirent **files;
    int count;
};

static int is_module_file(const struct dirent *file) {
    return fnmatch("lib?*.so", file->d_name, 0) == 0;
}

static struct installed list_installed(const char *folder) {
    struct installed installed;
    installed.count = scandir(folder, &installed.files, is_module_file, alphasort);
    if (installed.count < 0)
        refuse("cannot read the collectors in %s: %s", folder, strerror(errno));
    return installed;
}

static char *installed_name(const struct dirent *file) {
    return text_format("%.*s", (int)(strlen(file->d_name) - strlen("lib.so")), file->d_name + strlen("lib"));
}

static _Noreturn void refuse_unknown(const char *wanted, const char *folder) {
    struct installed installed = list_installed(folder);
    if (installed.count == 0)
        refuse("there is no collector named '%s', nor any other in %s", wanted, folder);
    char *all = installed_name(installed.files[0]);
    const char *nearest = name_nearer(NULL, all, wanted);
    for (int i = 1; i < installed.count; i++) {
        char *name = installed_name(installed.files[i]);
        all = text_format("%s, %s", all, name);
        nearest = name_nearer(nearest, name, wanted);
    }
    refuse("there is no collector named '%s'%s Choose one of %s, or give a module's path", wanted,
           name_suggestion(nearest), all);
}

static char *module_path(const char *name_or_path, const char *folder) {
    if (strchr(name_or_path, '/') != NULL)
        return text_format("%s", name_or_path);
    if (fnmatch("*.so", name_or_path, 0) == 0)
        return text_format("./%s", name_or_path);
    char *path = text_format("%s/lib%s.so", folder, name_or_path);
    for (char *letter = path + strlen(folder); *letter != 0; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (access(path, F_OK) != 0)
        refuse_unknown(name_or_path, folder);
    return path;
}

static const char *missing_member(const struct collector *module) {
    return module->name == NULL                                 ? "name"
           : module->initialize == NULL                         ? "initialize"
           : module->allocate == NULL                           ? "allocate"
           : module->collect == NULL && !module->never_collects ? "collect"
           : module->spaces == NULL                             ? "spaces"
           : module->pin != NULL && module->unpin == NULL       ? "unpin"
           : module->walk == NULL                               ? "walk"
                                                                : NULL;
}

static const struct collector *with_defaults(const struct collector *module) {
    if (module->set_defaults != NULL)
        module->set_defaults();
    return module;
}

/* NULL, with `problem` set for free(), if the file is no usable collector. */
static const struct collector *open_module(const char *path, char **problem) {
    bool is_new = dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct collector *module = library != NULL ? dlsym(library, "midden_collector") : NULL;
    if (library == NULL)
        *problem = text_format("cannot load the collector: %s", dlerror());
    else if (module == NULL)
        *problem = text_format("%s is not a collector: it does not export `midden_collector`", path);
    else if (module->abi_version != MIDDEN_ABI_VERSION)
        *problem = text_format("%s was built for version %u of the collector ABI, and this VM has version %d; rebuild "
                               "it against this VM's headers",
                               path, module->abi_version, MIDDEN_ABI_VERSION);
    else if (missing_member(module) != NULL)
        *problem = text_format("%s is not a whole collector: it lacks `%s`", path, missing_member(module));
    else
        return is_new ? with_defaults(module) : module;
    return NULL;
}

static bool lacks_tls(const char *problem) {
    return strstr(problem, "static TLS") != NULL;
}

static bool has_flag(const struct collector *module, const char *name) {
    for (const struct flag *const *table = module->flag_tables; table != NULL && *table != NULL; table++)
        if (flags_include(*table, name))
            return true;
    return false;
}

const struct collector *heap_load_collector(const char *name_or_path, const char *collector_folder) {
    SCOPED_FREE char *path = module_path(name_or_path, collector_folder);
    SCOPED_FREE char *problem = NULL;
    collector = open_module(path, &problem);
    if (collector == NULL && lacks_tls(problem))
        return NULL;
    if (collector == NULL)
        refuse("%s", problem);
    for (const struct flag *const *table = collector->flag_tables; table != NULL && *table != NULL; table++)
        flags_register(*table);
    return collector;
}

const struct collector *heap_collector(void) {
    return collector;
}

void heap_print_collector(const struct collector *module) {
    printf("%s: %s\n", module->name, module->summary != NULL ? module->summary : "");
    for (const struct flag *const *table = module->flag_tables; table != NULL && *table != NULL; table++)
        flags_print_help(stdout, *table);
    for (const struct counter *counter = module->counters; counter != NULL && counter->name != NULL; counter++)
        printf("  counter %s: %s\n", counter->name, counter->help);
    for (const struct event_type *event = module->events; event != NULL && event->name != NULL; event++)
        printf("  event %s: %s\n", event->name, event->help);
    putchar('\n');
}

void heap_print_collectors(const char *collector_folder) {
    struct installed installed = list_installed(collector_folder);
    for (int i = 0; i < installed.count; i++) {
        SCOPED_FREE char *path = text_format("%s/%s", collector_folder, installed.files[i]->d_name);
        SCOPED_FREE char *name = installed_name(installed.files[i]);
        SCOPED_FREE char *problem = NULL;
        const struct collector *module = open_module(path, &problem);
        if (module != NULL)
            heap_print_collector(module);
        else
            printf("%s: %s\n\n", name, problem);
        free(installed.files[i]);
    }
    free(installed.files);
}

char *heap_collectors_with_flag(const char *name, const char *collector_folder, bool *needs_more_tls) {
    struct installed installed = list_installed(collector_folder);
    char *names = NULL;
    for (int i = 0; i < installed.count; i++) {
        SCOPED_FREE char *path = text_format("%s/%s", collector_folder, installed.files[i]->d_name);
        SCOPED_FREE char *problem = NULL;
        const struct collector *module = open_module(path, &problem);
        *needs_more_tls |= module == NULL && lacks_tls(problem);
        if (module != NULL && has_flag(module, name)) {
            SCOPED_FREE char *earlier = names;
            names = earlier == NULL ? text_format("%s", module->name) : text_format("%s, %s", earlier, module->name);
        }
        free(installed.files[i]);
    }
    free(installed.files);
    return names;
}
