/* The order of start-up. The class library depends on it: it is the order that HotSpot keeps. */
#include "vm/boot/start.h"

#include "vm/base/build.h"
#include "vm/base/embedder.h"
#include "vm/base/relaunch.h"
#include "vm/boot/address_space.h"
#include "vm/boot/collectors.h"
#include "vm/boot/crash.h"
#include "vm/boot/flag_options.h"
#include "vm/boot/flag_reports.h"
#include "vm/boot/fork.h"
#include "vm/boot/java_home.h"
#include "vm/boot/layouts.h"
#include "vm/boot/options.h"
#include "vm/boot/second_start.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/heap/options.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/instruments/instruments.h"
#include "vm/interp/interpreter.h"
#include "vm/loader/linking/link.h"
#include "vm/natives/binding.h"
#include "vm/natives/process/settings.h"
#include "vm/natives/process/signals.h"
#include "vm/natives/tools/tools.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor_log.h"
#include "vm/runtime/options.h"
#include "vm/runtime/spare_errors.h"
#include "vm/runtime/stack_text.h"
#include "vm/runtime/threads.h"

#include <dlfcn.h>
#include <unistd.h>

/* A launcher has chosen its JDK by loading that JDK's libjli. A program that embeds the VM has none. */
static char *find_java_home(void) {
    void *libjli = dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD);
    Dl_info library;
    if (libjli != NULL && dladdr(dlsym(libjli, "JLI_Launch"), &library) != 0)
        return folder_above(library.dli_fname, 2);
    return text_format("%s", java_home_choose());
}

/* Those that -D may replace. */
static void set_default_properties(const char *java_home) {
    static const char library_folders[] = "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:"
                                          "/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib";
    const char *search_path = getenv("LD_LIBRARY_PATH"), *class_path = getenv("CLASSPATH");
    SCOPED_FREE char *library_path =
        search_path == NULL ? text_format("%s", library_folders) : text_format("%s:%s", search_path, library_folders);
    SCOPED_FREE char *boot_library_path = text_format("%s/lib", java_home);
    property_set("java.home", java_home);
    property_set("java.library.path", library_path);
    property_set("sun.boot.library.path", boot_library_path);
    property_set("java.class.path", class_path == NULL ? "" : class_path);
}

static void set_identity_properties(void) {
    SCOPED_FREE char *info = text_format("%s mode, %s", compiler_totals.mode, heap_collector()->name);
    property_set("java.vm.name", "midden");
    property_set("java.vm.vendor", "midden");
    property_set("java.vm.version", MIDDEN_VERSION);
    property_set("java.vm.info", info);
    property_set("java.vm.specification.name", "Java Virtual Machine Specification");
    property_set("java.vm.specification.vendor", "Oracle Corporation");
    property_set("java.vm.specification.version", jdk_release->name);
    property_set("sun.management.compiler", "midden compiler");
    property_set("jdk.debug", "release");
}

/* Its initialiser writes zeros, for the VM to replace. */
static bool initialize_unsafe_constants(struct thread *self) {
    if (!class_initialize(self, known.unsafe_constants_class))
        return false;
    struct object *statics = class_mirror(known.unsafe_constants_class);
    FIELD_AT(int32_t, statics, known.unsafe_constants_address_bytes_offset) = sizeof(void *);
    FIELD_AT(int32_t, statics, known.unsafe_constants_page_bytes_offset) = getpagesize();
    FIELD_AT(uint8_t, statics, known.unsafe_constants_allows_unaligned_offset) = true;
    return true;
}

/* The runtime layer makes these arrays, and cannot load their classes. */
static bool load_array_classes(struct thread *self) {
    return class_array_of(self, known.thread_class) != NULL &&
           class_array_of(self, known.stack_element_class) != NULL &&
           class_array_of(self, known.stack_element_class->array_class) != NULL;
}

static bool initialize_core_classes(struct thread *self) {
    return class_initialize(self, known.string_class) && class_initialize(self, known.system_class) &&
           class_initialize(self, known.class_class) && class_initialize(self, known.thread_group_class) &&
           class_initialize(self, known.thread_class) && java_threads_initialize(self) &&
           class_initialize(self, known.throwable_class) && class_require_known(self, &known.module_class) != NULL &&
           initialize_unsafe_constants(self) && class_require_known(self, &known.reflect_method_class) != NULL &&
           class_initialize(self, known.finalizer_class) && load_array_classes(self);
}

/* System's three phases: properties and streams, modules, and the application's class loader. */
static bool run_phases(struct thread *self) {
    call_method(self, known.system_init_phase1_method, NULL);
    if (exception_pending(self) || !signals_start_dispatcher(self))
        return false;
    if (jdk_release->reflects_by_handles && class_require_known(self, &known.linkage_class) == NULL)
        return false;
    /* The arguments send its message to stderr, without a stack trace. */
    if (CALL(self, known.system_init_phase2_method, value_int(true), value_int(false)).i != 0)
        _exit(1);
    compiler_end_startup();
    if (!exception_pending(self))
        call_method(self, known.system_init_phase3_method, NULL);
    return !exception_pending(self);
}

/* The agent prints why it cannot start. */
static void start_jmx_agent(struct thread *self) {
    if (class_require_known(self, &known.jmx_agent_class) != NULL)
        call_method(self, known.jmx_agent_start_method, NULL);
    if (exception_pending(self)) {
        throwable_print(&self->mutator, exception_take(self), stderr);
        _exit(1);
    }
}

/* All that comes before the first Java thread, and so all that an embedding program can survive the failure of. */
static void configure(const JavaVMInitArgs *given, struct boot_options *options) {
    static argument_list arguments;
    arguments = process_was_relaunched() ? second_start_arguments() : arguments_gather(given);
    bool is_launched = arguments_are_from_launcher(given);
    if (is_launched) /* The JDK's own has not done so. */
        address_space_limit_arenas();
    options->java_home = find_java_home();
    if (is_launched)
        fork_leave_if_unsupported(options->java_home, &arguments);
    const char *jdk_version = java_home_check(options->java_home);
    vm_jdk_version = jdk_version;
    jdk_release = release_of_version(jdk_version);
    set_default_properties(options->java_home);
    crash_handlers_install(&arguments, !is_launched);
    if (!process_was_relaunched())
        arguments_announce();
    flag_options_begin(&arguments, given->ignoreUnrecognized, is_launched);
    options_apply(&arguments, options);
    flag_options_end();
    signals_initialize(); /* before the heap, which may take seconds to touch */
    fork_prepare_children(options->java_home, is_launched);
    crash_reports_prepare(collector_is_by_path());
    instruments_start(jdk_version, arguments.items, arguments.count);
    monitor_log_start();
    counters_watch_heap();
    compiler_initialize();
    set_identity_properties();
    heap_initialize();
    address_space_check(options->java_home, runtime_options.thread_stack_kb << 10, 0);
}

/* A launcher would add two lines of its own to a refusal, so under one the process just ends. */
static bool try_to_configure(const JavaVMInitArgs *given, struct boot_options *options) {
    jmp_buf refused;
    if (setjmp(refused) != 0) {
        refusal_exit = NULL;
        crash_handlers_remove();
        signals_restore();
        return false;
    }
    refusal_exit = arguments_are_from_launcher(given) ? NULL : &refused;
    configure(given, options);
    refusal_exit = NULL;
    return true;
}

struct thread *vm_start(const JavaVMInitArgs *given) {
    static struct boot_options options;
    if (!try_to_configure(given, &options))
        return NULL;
    flag_reports_print();
    if (heap_options.use_huge_pages && launcher_is_midden())
        memory_advise_huge_pages();
    natives_initialize(options.java_home);
    interpreter_initialize(native_bind);

    struct thread *self = java_thread_attach_first();
    loader_bootstrap(self, &options);
    if (!initialize_core_classes(self) || !run_phases(self)) {
        fputs("Error occurred during initialization of VM\n", stderr);
        throwable_print(&self->mutator, exception_take(self), stderr);
        _exit(1);
    }
    spare_errors_initialize(self);
    layouts_print(self);
    if (options.starts_jmx_agent)
        start_jmx_agent(self);
    counters_publish();
    attach_start(self);
    return self;
}
