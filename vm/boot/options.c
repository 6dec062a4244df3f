/* The options of `java` that its launcher leaves to the VM. */
#include "vm/boot/options.h"

#include "vm/base/build.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/text.h"
#include "vm/boot/derived_flags.h"
#include "vm/boot/flag_options.h"
#include "vm/library/release.h"
#include "vm/loader/options.h"
#include "vm/natives/process/settings.h"
#include "vm/runtime/options.h"

static struct boot_options *boot;
static argument_list patches;

struct option {
    const char *name;
    bool takes_value; /* as the rest of the argument */
    /* NULL if the option means nothing here. */
    void (*apply)(const struct option *option, const char *value);
    const char *detail;
    enum releases releases; /* of the JDK that have it */
};

static void apply(const char *argument);
static bool is_set_by_module_option(const char *key);

static void set_property(const struct option *option, const char *definition) {
    const char *equals = strchrnul(definition, '=');
    SCOPED_FREE char *key = text_format("%.*s", (int)(equals - definition), definition);
    const char *value = *equals == '=' ? equals + 1 : "";
    if (*value != '\0' && (strcmp(key, "java.ext.dirs") == 0 || strcmp(key, "java.endorsed.dirs") == 0))
        refuse("%s%s is not supported since Java 9; use the class path or the module path", option->name, definition);
    if (is_set_by_module_option(key))
        warning("ignoring %s%s, which is reserved for the module options", option->name, key);
    else
        property_set(key, value);
}

static void set_named_property(const struct option *option, const char *value) {
    property_set(option->detail, value);
}

/* The class library reads an option that may be repeated from PREFIX.0, PREFIX.1 and so on. */
static void add_numbered_property(const struct option *option, const char *value) {
    for (unsigned number = 0;; number++) {
        SCOPED_FREE char *key = text_format("%s.%u", option->detail, number);
        if (property_get(key) != NULL)
            continue;
        property_set(key, value);
        return;
    }
}

static void set_management_property(const struct option *option, const char *rest) {
    SCOPED_FREE char *definition = text_format("%s%s", option->name + strlen("-D"), rest);
    set_property(option, definition);
    if (!boot->starts_jmx_agent)
        add_numbered_property(option, "jdk.management.agent");
    boot->starts_jmx_agent = true;
}

static void patch_module(const struct option *option, const char *value) {
    if (strchr(value, '=') == NULL)
        refuse("%s%s: expected MODULE=PATH", option->name, value);
    for (size_t i = 0; i < patches.count; i++)
        if (strncmp(patches.items[i], value, strcspn(value, "=") + 1) == 0)
            refuse("%s%s: this module is patched more than once; join the paths with ':'", option->name, value);
    VECTOR_PUSH(&patches, value);
    add_numbered_property(option, value);
}

static void append_boot_path(const struct option *option, const char *path) {
    boot->append_path = boot->append_path == NULL ? path : text_format("%s:%s", boot->append_path, path);
    property_set(option->detail, boot->append_path);
}

static void enable_preview(const struct option *option, const char *value) {
    (void)option, (void)value;
    boot->enable_preview = true;
}

static void set_finalization(const struct option *option, const char *value) {
    loader_options.ignores_finalizers = strcmp(value, "disabled") == 0;
    if (!loader_options.ignores_finalizers && strcmp(value, "enabled") != 0)
        refuse("%s%s: expected enabled or disabled", option->name, value);
}

static void set_unsafe_access(const struct option *option, const char *value) {
    SCOPED_FREE char *word = text_format(",%s,", value);
    if (strchr(value, ',') != NULL || strstr(",allow,warn,debug,deny,", word) == NULL)
        refuse("%s%s: expected allow, warn, debug or deny", option->name, value);
    property_set("sun.misc.unsafe.memory.access", value);
}

static void switch_assertions(const struct option *option, const char *target) {
    assertions_switch(target, option->name[1] == 'e');
}

static void switch_system_assertions(const struct option *option, const char *value) {
    (void)value;
    assertions_switch_system(option->name[1] == 'e');
}

static void configure_log(const struct option *option, const char *value) {
    (void)option;
    log_configure(value);
}

static void select_for_stdout(const struct option *option, const char *value) {
    (void)value;
    log_select(option->detail, "stdout");
}

/* JNI_CreateJavaVM's standard options include lists, as in -verbose:gc,class. */
static void apply_each_listed(const struct option *option, const char *list) {
    if (strchr(list, ',') == NULL)
        refuse("%s%s: expected class, gc, jni or module", option->name, list);
    SCOPED_FREE char *names = text_format("%s", list);
    for (char *rest = names; rest != NULL;) {
        SCOPED_FREE char *single = text_format("%s%s", option->name, strsep(&rest, ","));
        apply(single);
    }
}

/* `detail` lists what follows "-XX:" in the flags that the option stands for, between spaces. */
static void set_flags(const struct option *option, const char *value) {
    SCOPED_FREE char *settings = text_format("%s", option->detail);
    SCOPED_FREE char *typed = text_format("%s%s", option->name, value);
    for (char *rest = settings; rest != NULL;) {
        SCOPED_FREE char *setting = text_format("%s%s", strsep(&rest, " "), value);
        flag_option_apply(setting, typed);
    }
}

static uint64_t parse_size(const struct option *option, const char *text) {
    uint64_t size_bytes;
    if (!size_parse(text, &size_bytes))
        refuse("%s%s: expected a size, as in %s64m", option->name, text, option->name);
    return size_bytes;
}

static void set_size_flags(const struct option *option, const char *text) {
    if (parse_size(option, text) == 0 && strcmp(option->name, "-Xms") != 0)
        refuse("%s%s: the size must be more than 0", option->name, text);
    set_flags(option, text);
}

static void set_stack_size(const struct option *option, const char *text) {
    uint64_t size_kb = (parse_size(option, text) + 1023) / 1024;
    if (size_kb == 0)
        return;
    if (size_kb < THREAD_STACK_MIN_KB || size_kb > THREAD_STACK_MAX_KB)
        refuse("-Xss%s: a stack must be between %dk and %dg", text, THREAD_STACK_MIN_KB, THREAD_STACK_MAX_KB >> 20);
    SCOPED_FREE char *number = text_format("%lu", size_kb);
    set_flags(option, number);
}

static void set_percentage_flag(const struct option *option, const char *text) {
    char *end;
    double fraction = strtod(text, &end);
    if (end == text || *end != '\0' || !(fraction >= 0 && fraction <= 1))
        refuse("%s%s: expected a fraction, as in %s0.4", option->name, text, option->name);
    SCOPED_FREE char *percentage = text_format("%.0f", 100 * fraction);
    set_flags(option, percentage);
}

static void refuse_unsupported(const struct option *option, const char *value) {
    refuse("%s%s: midden has no %s", option->name, value, option->detail);
}

static void set_flag(const struct option *option, const char *setting) {
    SCOPED_FREE char *typed = text_format("%s%s", option->name, setting);
    flag_option_apply(setting, typed);
}

static void print_build(const struct option *option, const char *value) {
    (void)option, (void)value;
    printf("midden " MIDDEN_VERSION " (" MIDDEN_COMMIT ") for linux-amd64, on JDK %s\n", vm_jdk_version);
    exit(0);
}

static void set_gc_log_file(const struct option *option, const char *path) {
    (void)option;
    gc_log_path = path;
}

/* The first row that matches applies. */
static const struct option options[] = {
    {"-Dcom.sun.management", true, set_management_property, "jdk.module.addmods"},
    {"-D", true, set_property},
    {"-XX:ActiveProcessorCount=-1", false, set_flags, "ActiveProcessorCount=0"},
    {"-XX:+TraceClassLoading", false, select_for_stdout, "class+load"},
    {"-XX:-TraceClassLoading"},
    {"-XX:+TraceClassUnloading", false, select_for_stdout, "class+unload"},
    {"-XX:-TraceClassUnloading"},
    {"-XX:+VerifyBeforeGC", false, set_flags, "+VerifyGC"},
    {"-XX:-VerifyBeforeGC"},
    {"-XX:+VerifyAfterGC", false, set_flags, "+VerifyGC"},
    {"-XX:-VerifyAfterGC"},
    {"-XX:", true, set_flag},
    {"-Xmx", true, set_size_flags, "MaxHeapSize="},
    {"-Xms", true, set_size_flags, "InitialHeapSize="},
    {"-Xmn", true, set_size_flags, "NewSize= MaxNewSize="},
    {"-Xss", true, set_stack_size, "ThreadStackSize="},
    {"-Xminf", true, set_percentage_flag, "MinHeapFreeRatio="},
    {"-Xmaxf", true, set_percentage_flag, "MaxHeapFreeRatio="},
    {"-Xrs", false, set_flags, "+ReduceSignalUsage"},
    {"-Xnoclassgc", false, set_flags, "-ClassUnloading"},
    {"-Xverify", false, set_flags, "+BytecodeVerificationRemote +BytecodeVerificationLocal"},
    {"-Xverify:all", false, set_flags, "+BytecodeVerificationRemote +BytecodeVerificationLocal"},
    {"-Xfuture", false, set_flags, "+BytecodeVerificationRemote +BytecodeVerificationLocal"},
    {"-Xverify:remote", false, set_flags, "+BytecodeVerificationRemote -BytecodeVerificationLocal"},
    {"-Xverify:none", false, set_flags, "-BytecodeVerificationRemote -BytecodeVerificationLocal"},
    {"-Xloggc:", true, set_gc_log_file},
    {"-Xlog", true, configure_log},
    {"-verbose", false, select_for_stdout, "class+load,class+unload"},
    {"-verbose:class", false, select_for_stdout, "class+load,class+unload"},
    {"-verbose:gc", false, select_for_stdout, "gc"},
    {"-verbose:jni", false, select_for_stdout, "jni+resolve"},
    {"-verbose:module", false, select_for_stdout, "module+load,module+unload"},
    {"-verbose:", true, apply_each_listed},
    {"-ea", false, switch_assertions},
    {"-ea:", true, switch_assertions},
    {"-da", false, switch_assertions},
    {"-da:", true, switch_assertions},
    {"-enableassertions", false, switch_assertions},
    {"-enableassertions:", true, switch_assertions},
    {"-disableassertions", false, switch_assertions},
    {"-disableassertions:", true, switch_assertions},
    {"-esa", false, switch_system_assertions},
    {"-dsa", false, switch_system_assertions},
    {"-enablesystemassertions", false, switch_system_assertions},
    {"-disablesystemassertions", false, switch_system_assertions},
    {"--module-path=", true, set_named_property, "jdk.module.path"},
    {"--upgrade-module-path=", true, set_named_property, "jdk.module.upgrade.path"},
    {"--limit-modules=", true, set_named_property, "jdk.module.limitmods"},
    {"--add-modules=", true, add_numbered_property, "jdk.module.addmods"},
    {"--add-exports=", true, add_numbered_property, "jdk.module.addexports"},
    {"--add-opens=", true, add_numbered_property, "jdk.module.addopens"},
    {"--add-reads=", true, add_numbered_property, "jdk.module.addreads"},
    {"--enable-native-access=", true, add_numbered_property, "jdk.module.enable.native.access"},
    {"--patch-module=", true, patch_module, "jdk.module.patch"},
    {"--finalization=", true, set_finalization, NULL, SINCE_21},
    {"--illegal-native-access=", true, set_named_property, "jdk.module.illegal.native.access", SINCE_25},
    {"--sun-misc-unsafe-memory-access=", true, set_unsafe_access, NULL, SINCE_25},
    {"--enable-preview", false, enable_preview},
    {"-Xbootclasspath/a:", true, append_boot_path, "jdk.boot.class.path.append"},
    {"-javaagent:", true, refuse_unsupported, "agents (JVMTI)"},
    {"-agentlib:", true, refuse_unsupported, "agents (JVMTI)"},
    {"-agentpath:", true, refuse_unsupported, "agents (JVMTI)"},
    {"-Xrun", true, refuse_unsupported, "agents (JVMTI)"},
    {"-Xshare:dump", false, refuse_unsupported, "class-data sharing"},
    {"-Xbootclasspath/p:", true, refuse_unsupported, "boot class path, nor has any Java since 9; use --patch-module"},
    {"-Xbootclasspath:", true, refuse_unsupported, "boot class path, nor has any Java since 9; use --patch-module"},
    {"-Xshare:", true},
    {"--illegal-access=", true},
    {"-Xmaxjitcodesize", true},
    {"--disable-@files"},
    {"-Xint", false, set_flags, "-UseCompiler"},
    {"-Xmixed", false, set_flags, "+UseCompiler +UseInterpreter"},
    {"-Xcomp", false, set_flags, "+UseCompiler -UseInterpreter -BackgroundCompilation"},
    {"-Xbatch", false, set_flags, "-BackgroundCompilation"},
    {"-Xdebug"},
    {"-Xnoagent"},
    {"-Xcheck:jni"},
    {"-Xprof"},
    {"-Xinternalversion", false, print_build},
};

static bool is_set_by_module_option(const char *key) {
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        bool is_module_option = text_after(option->name, "--") != NULL && option->detail != NULL;
        const char *rest = is_module_option ? text_after(key, option->detail) : NULL;
        if (rest != NULL && (*rest == '\0' || *rest == '.'))
            return true;
    }
    return false;
}

static _Noreturn void refuse_option(const char *argument) {
    /* Those that the launcher takes for itself. */
    static const char *const others[] = {"-classpath", "-cp",      "--class-path", "-jar",   "--module",
                                         "--source",   "-version", "--version",    "--help", "--list-modules"};
    SCOPED_FREE char *typed = text_format("%.*s", (int)strcspn(argument, "=:0123456789"), argument);
    const char *nearest = NULL;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        nearest = name_nearer(nearest, others[i], typed);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].apply != refuse_unsupported)
            nearest = name_nearer(nearest, options[i].name, typed);
    refuse("%s: there is no such option%s `midden -help` lists them", argument, name_suggestion(nearest));
}

static void apply(const char *argument) {
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        const char *value = text_after(argument, option->name);
        if (value == NULL || (*value != '\0' && !option->takes_value))
            continue;
        if (!release_is_among(option->releases)) {
            if (unknown_options_are_ignored())
                return;
            refuse("%s: JDK %s does not have this option; set MIDDEN_JDK to the folder of a newer one", argument,
                   jdk_release->name);
        }
        if (option->apply != NULL)
            option->apply(option, value);
        return;
    }
    bool is_nonstandard = text_after(argument, "-X") != NULL || *argument == '_';
    if (!is_nonstandard || !unknown_options_are_ignored())
        refuse_option(argument);
}

static bool is_from_launcher(const char *argument) {
    return text_after(argument, "-Djava.class.path=") != NULL || text_after(argument, "-Dsun.java.command=") != NULL ||
           text_after(argument, "-Dsun.java.launcher=") != NULL;
}

void options_apply(const argument_list *arguments, struct boot_options *boot_options) {
    boot = boot_options;
    for (size_t i = 0; i < arguments->count; i++) {
        apply(arguments->items[i]);
        if (!is_from_launcher(arguments->items[i]))
            vm_argument_add(arguments->items[i]);
    }
    VECTOR_PUSH(&patches, NULL);
    boot->patches = patches.items;
}
