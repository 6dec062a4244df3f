/* The loader's flags, and the first classes. Object and Class each need the other before either can have a mirror, so
 * the first few are defined without, and get theirs together. */
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/boot_path.h"
#include "vm/loader/loading/construct.h"
#include "vm/loader/loading/mirrors.h"
#include "vm/loader/loading/unload.h"
#include "vm/loader/options.h"

struct loader_options loader_options = {
    .verify_remote = true, .unload_classes = true, .metaspace_bytes = 21 << 20, .max_metaspace_bytes = UINT64_MAX};

const struct flag loader_flags[] = {
    {"BytecodeVerificationRemote", FLAG_BOOL, &loader_options.verify_remote,
     "check and verify the classes of every loader but the boot loader"},
    {"BytecodeVerificationLocal", FLAG_BOOL, &loader_options.verify_local,
     "check and verify the boot loader's classes"},
    {"ClassUnloading", FLAG_BOOL, &loader_options.unload_classes, "unload classes that can no longer be used"},
    {"MetaspaceSize", FLAG_SIZE, &loader_options.metaspace_bytes,
     "metadata of unloadable classes that may build up before it starts a collection"},
    {"MaxMetaspaceSize", FLAG_SIZE, &loader_options.max_metaspace_bytes,
     "limit on class metadata, counted as HotSpot would; the boot loader's classes are free"},
    {0},
};

static void load_entry(struct thread *self, struct class **entry) {
    const char *name = known_class_name(entry);
    if (name == NULL)
        return;
    SCOPED_SYMBOL symbol = symbol_of(name);
    if (class_load_boot_if_present(self, symbol) == NULL)
        refuse("cannot load %s from the class library; the JDK is damaged, or the heap is too small to start in", name);
}

static void make_basic_types(struct thread *self) {
    for (enum type type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++) {
        struct class *class = known.object_class;
        if (type != TYPE_REF) {
            class = known.primitives[type] = class_new_primitive(type, boot_loader(), known.object_class->package);
            LOADERS_LOCKED;
            class_publish(&self->mutator, class);
        }
        if (type != TYPE_VOID)
            known.arrays[type] = class_array_of(self, class);
    }
}

void loader_bootstrap(struct thread *self, const struct boot_options *options) {
    loader_options.enable_preview = options->enable_preview;
    known_initialize();
    registry_initialize();
    boot_path_open(options);
    unloading_initialize();

    load_entry(self, &known.object_class);
    if (known.object_class->file->major != jdk_release->class_file_major)
        refuse("the JDK at %s says that it is version %s, but its class library is of another", options->java_home,
               jdk_release->name);
    load_entry(self, &known.cloneable_class);
    load_entry(self, &known.string_class);
    load_entry(self, &known.class_class);
    make_basic_types(self);
    mirrors_start(self);

#define SKIP(...)
#define AS_ENTRY(id, ...) &known.id##_class,
    static struct class **const entries[] = {JDK_CORE(AS_ENTRY, SKIP, SKIP, SKIP)
                                                 JDK_RUNTIME(AS_ENTRY, SKIP, SKIP, SKIP)};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        load_entry(self, entries[i]);
    CHECK(known.reference_referent_offset == REFERENT_OFFSET);
    for (enum exception kind = 0; kind < EXCEPTION_LIMIT; kind++)
        load_entry(self, &known.exceptions[kind]);
    for (enum type type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
        load_entry(self, &known.boxes[type]);
    for (size_t i = 0; i < registry.permanent_classes.count; i++)
        if (!class_link(self, registry.permanent_classes.items[i]))
            refuse("cannot link %s of the class library", registry.permanent_classes.items[i]->external_name);
}
