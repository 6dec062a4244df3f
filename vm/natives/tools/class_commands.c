/* The commands about classes. Classes die only in a pause, so those listed stay until the next safepoint. */
#include "vm/base/vector.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/tools/commands.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

#include <string.h>

typedef VECTOR(struct class *) class_list;

static void add_class(void *list, struct class *class) {
    if (class->file != NULL) /* not an array or a primitive type */
        VECTOR_PUSH((class_list *)list, class);
}

static class_list classes_sorted(int (*compare)(const void *left, const void *right)) {
    class_list classes = {0};
    classes_visit(add_class, &classes);
    qsort(classes.items, classes.count, sizeof *classes.items, compare);
    return classes;
}

static int compare_addresses(const void *left, const void *right) {
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static int by_loader(const void *left, const void *right) {
    return compare_addresses((*(struct class *const *)left)->loader, (*(struct class *const *)right)->loader);
}

static void count_by_loader(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    class_list classes = classes_sorted(by_loader);
    size_t loader_count = 0;
    fprintf(invocation->out, "%-18s %8s  %s\n", "ClassLoader", "Classes", "Type");
    for (size_t start = 0, end = 0; start < classes.count; start = end, loader_count++) {
        struct loader *loader = classes.items[start]->loader;
        while (end < classes.count && classes.items[end]->loader == loader)
            end++;
        const struct object *object = loader_object(loader);
        fprintf(invocation->out, "0x%016lx %8zu  %s\n", (uintptr_t)object, end - start,
                object == NULL ? "<boot class loader>" : object_class(object)->external_name);
    }
    fprintf(invocation->out, "Total = %-10zu %8zu\n", loader_count, classes.count);
    VECTOR_FREE(&classes);
}

static size_t depth_of(const struct class *class) {
    size_t depth = 0;
    for (; class->super != NULL; class = class->super)
        depth++;
    return depth;
}

static const struct class *ancestor_at(const struct class *class, size_t depth) {
    for (size_t steps = depth_of(class); steps > depth; steps--)
        class = class->super;
    return class;
}

/* The order of a walk down the tree: a class comes before its subclasses, and siblings go by name. */
static int by_ancestry(const void *left_item, const void *right_item) {
    const struct class *whole_left = *(struct class *const *)left_item,
                       *whole_right = *(struct class *const *)right_item;
    const struct class *left = ancestor_at(whole_left, depth_of(whole_right));
    const struct class *right = ancestor_at(whole_right, depth_of(whole_left));
    if (left == right)
        return (int)depth_of(whole_left) - (int)depth_of(whole_right);
    while (left->super != right->super) {
        left = left->super;
        right = right->super;
    }
    int order = strcmp(left->external_name, right->external_name);
    return order != 0 ? order : compare_addresses(left, right);
}

static bool is_related(const struct class *class, const class_list *chosen, bool shows_subclasses) {
    for (size_t i = 0; i < chosen->count; i++)
        if (ancestor_at(chosen->items[i], depth_of(class)) == class ||
            (shows_subclasses && ancestor_at(class, depth_of(chosen->items[i])) == chosen->items[i]))
            return true;
    return false;
}

static void print_hierarchy(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    const char *name = invocation_text(invocation, "classname", NULL);
    class_list classes = classes_sorted(by_ancestry), chosen = {0};
    for (size_t i = 0; name != NULL && i < classes.count; i++)
        if (strcmp(classes.items[i]->external_name, name) == 0)
            VECTOR_PUSH(&chosen, classes.items[i]);
    for (size_t i = 0; i < classes.count; i++) {
        const struct class *class = classes.items[i];
        if (name != NULL && !is_related(class, &chosen, invocation_is_on(invocation, "-s")))
            continue;
        for (size_t depth = depth_of(class); depth > 0; depth--)
            fputs(depth > 1 ? "|  " : "|--", invocation->out);
        fprintf(invocation->out, "%s%s\n", class->external_name, class->access & ACC_INTERFACE ? " (intf)" : "");
    }
    VECTOR_FREE(&classes);
    VECTOR_FREE(&chosen);
}

static void describe_metaspace(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    struct class_statistics classes = class_statistics();
    fprintf(
        invocation->out, "Classes: %lu loaded, %lu unloaded\nMetadata: %luK, of which %luK count towards the limit\n",
        classes.loaded_count, classes.unloaded_count, classes.metadata_bytes / 1024, classes.metaspace_bytes / 1024);
    if (classes.metaspace_limit_bytes == UINT64_MAX)
        fputs("MaxMetaspaceSize: unlimited\n", invocation->out);
    else
        fprintf(invocation->out, "MaxMetaspaceSize: %luK\n", classes.metaspace_limit_bytes / 1024);
}

static void print_table_size(FILE *out, const char *table, size_t entry_count) {
    fprintf(out, "%s statistics:\nNumber of entries       : %9zu\n", table, entry_count);
}

static void count_strings(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    print_table_size(invocation->out, "StringTable", string_interned_count());
}

static void count_symbols(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    print_table_size(invocation->out, "SymbolTable", symbol_count());
}

const struct command class_commands[] = {
    {.name = "VM.classloader_stats",
     .description = "Count the classes of each class loader.",
     .impact = "Low",
     .run = count_by_loader},
    {.name = "VM.class_hierarchy",
     .description = "Print the loaded classes, each under its superclass.",
     .impact = "Medium",
     .parameters = {{"classname", "Print only this class and its superclasses.", VALUE_IS_TEXT, POSITIONAL},
                    {"-s", "Print its subclasses too.", VALUE_IS_SWITCH}},
     .run = print_hierarchy},
    {.name = "VM.metaspace",
     .description = "Describe the memory that classes take.",
     .impact = "Low",
     .run = describe_metaspace},
    {.name = "VM.stringtable", .description = "Count the interned strings.", .impact = "Medium", .run = count_strings},
    {.name = "VM.symboltable",
     .description = "Count the names and descriptors that the loaded classes use.",
     .impact = "Low",
     .run = count_symbols},
    {NULL},
};
