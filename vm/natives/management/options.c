/* HotSpotDiagnosticMXBean's VM options, which are the flags of the catalog. */
#include "vm/base/flag_catalog.h"
#include "vm/base/flags.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/upcalls.h"
#include "vm/runtime/exceptions.h"

static jobjectArray get_option_names(JNIEnv *env) {
    jobjectArray names = upcall_new_array(env, &known.string_class, flag_catalog_count());
    for (size_t i = 0; i < flag_catalog_count() && !(*env)->ExceptionCheck(env); i++) {
        struct flag_state state = flag_catalog_at(i);
        upcall_store(env, names, i, (*env)->NewStringUTF(env, state.name));
        free(state.value);
    }
    return names;
}

/* Frees the state's value. */
static struct option_record record_of(JNIEnv *env, struct flag_state state) {
    static const enum option_origin origins[] = {[FROM_DEFAULT] = ORIGIN_DEFAULT,
                                                 [FROM_COMMAND_LINE] = ORIGIN_COMMAND_LINE,
                                                 [FROM_MANAGEMENT] = ORIGIN_MANAGEMENT,
                                                 [FROM_ATTACH] = ORIGIN_ATTACH};
    SCOPED_FREE char *value = state.value;
    struct option_record record = {
        .name = (*env)->NewStringUTF(env, state.name),
        .origin = origins[state.origin],
        .is_writable = state.is_manageable,
        .is_public = state.is_manageable,
    };
    switch (state.type) {
    case VALUE_IS_SWITCH:
        record.type = OPTION_BOOLEAN;
        record.value.z = strcmp(value, "true") == 0;
        break;
    case VALUE_IS_WHOLE:
        record.type = OPTION_LONG;
        record.value.j = (jlong)strtoull(value, NULL, 10); /* It takes a minus sign too. */
        break;
    case VALUE_IS_REAL:
        record.type = OPTION_DOUBLE;
        real_parse(value, &record.value.d); /* One that was never set is empty, and reads as 0. */
        break;
    case VALUE_IS_TEXT:
        record.type = OPTION_STRING;
        record.value.l = (*env)->NewStringUTF(env, value);
        break;
    }
    return record;
}

/* The flag that is named at `position`, or with no names the catalog's own at that position. */
static bool find_option(JNIEnv *env, jobjectArray names, jint position, struct flag_state *state) {
    if (names == NULL) {
        bool exists = (size_t)position < flag_catalog_count();
        if (exists)
            *state = flag_catalog_at((size_t)position);
        return exists;
    }
    SCOPED_FREE char *name = upcall_text(env, (*env)->GetObjectArrayElement(env, names, position));
    return name != NULL && flag_catalog_find(name, state);
}

/* Returns how many it found. */
static jint get_options(JNIEnv *env, jobjectArray names, struct option_record *records, jint count) {
    jint found = 0;
    for (jint i = 0; i < count; i++) {
        struct flag_state state;
        records[i] = find_option(env, names, i, &state) ? record_of(env, state) : (struct option_record){0};
        found += records[i].name != NULL;
    }
    return (*env)->ExceptionCheck(env) ? 0 : found;
}

static char *text_of(JNIEnv *env, enum value_type type, jvalue value) {
    switch (type) {
    case VALUE_IS_SWITCH:
        return text_format("%d", value.z);
    case VALUE_IS_WHOLE:
        return text_format("%ld", value.j);
    case VALUE_IS_REAL:
        return text_replace(text_format("%f", value.d), ',', '.'); /* in any locale */
    default:
        return upcall_text(env, value.l);
    }
}

/* Java has checked that the flag exists, and that the value is of its type. */
static void set_option(JNIEnv *env, jstring string, jvalue value) {
    SCOPED_FREE char *name = upcall_text(env, string);
    struct flag_state state;
    CHECK(flag_catalog_find(name, &state));
    free(state.value);
    SCOPED_FREE char *text = text_of(env, state.type, value);
    SCOPED_FREE char *problem = flag_catalog_change(name, text, FROM_MANAGEMENT);
    VM_ENTRY(env);
    if (problem != NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "%s", problem);
}

void management_add_options(struct management_table *table) {
    table->option_names = get_option_names;
    table->options = get_options;
    table->set_option = set_option;
}
