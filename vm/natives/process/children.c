/* A wrapper around ProcessImpl.forkAndExec. That takes the arguments and the environment as "blocks": byte arrays of
 * strings, each ending in a zero byte. */
#include "vm/natives/process/children.h"

#include "vm/base/java_command.h"
#include "vm/base/text.h"
#include "vm/base/vector.h"

#include <jni.h>
#include <string.h>
#include <unistd.h>

typedef jint launch_function(JNIEnv *env, jobject process, jint mode, jbyteArray helper, jbyteArray program,
                             jbyteArray arguments, jint argument_count, jbyteArray variables, jint variable_count,
                             jbyteArray folder, jintArray files, jboolean merges_errors);

static launch_function *library_launch; /* relaxed: every thread stores the same */
static const char *assignment;          /* "JDK_ALTERNATE_VM=..."; NULL leaves the children alone */
static const char *jdk_folder;

void children_run_on(const char *vm_folder, const char *java_home) {
    assignment = text_format(ALTERNATE_VM_VARIABLE "=%s", vm_folder);
    jdk_folder = java_home;
}

/* For free(). NULL for null. */
static char *bytes_of(JNIEnv *env, jbyteArray array) {
    if (array == NULL)
        return NULL;
    jsize length = (*env)->GetArrayLength(env, array);
    char *bytes = memory_new((size_t)length + 1);
    (*env)->GetByteArrayRegion(env, array, 0, length, (jbyte *)bytes);
    return bytes;
}

static word_list words_of(const char *block, jint count) {
    word_list words = {0};
    for (; count > 0; count--, block += strlen(block) + 1)
        VECTOR_PUSH(&words, block);
    return words;
}

/* Frees the list. NULL if it has thrown. */
static jbyteArray block_of(JNIEnv *env, word_list *words) {
    jsize size_bytes = 0, position = 0;
    for (size_t i = 0; i < words->count; i++)
        size_bytes += (jsize)strlen(words->items[i]) + 1;
    jbyteArray block = (*env)->ExceptionCheck(env) ? NULL : (*env)->NewByteArray(env, size_bytes);
    for (size_t i = 0; block != NULL && i < words->count; i++) {
        jsize length = (jsize)strlen(words->items[i]);
        (*env)->SetByteArrayRegion(env, block, position, length, (const jbyte *)words->items[i]);
        position += length + 1;
    }
    VECTOR_FREE(words);
    return block;
}

/* A bare name is looked up in PATH. If that finds another JDK, the changes do it no harm. */
static bool is_java(const char *program, const char *folder) {
    if (strchr(program, '/') == NULL)
        return strcmp(program, "java") == 0;
    SCOPED_FREE char *path =
        *program == '/' || folder == NULL ? text_format("%s", program) : text_format("%s/%s", folder, program);
    SCOPED_FREE char *own_path = text_format("%s/bin/java", jdk_folder);
    SCOPED_FREE char *real = realpath(path, NULL);
    SCOPED_FREE char *own_real = realpath(own_path, NULL);
    return real != NULL && own_real != NULL && strcmp(real, own_real) == 0;
}

/* On x86-64 both of these only select HotSpot. */
static void drop_vm_choices(word_list *words) {
    size_t kept_count = 0;
    bool is_past_options = false, is_value = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        is_past_options |= !is_value && *word != '-';
        if (is_past_options || is_value || (strcmp(word, "-server") != 0 && strcmp(word, "-client") != 0))
            words->items[kept_count++] = word;
        is_value = !is_value && java_option_takes_value(word);
    }
    words->count = kept_count;
}

/* With no block, the child gets this process's environment. */
static word_list child_variables(const char *block, jint count) {
    word_list variables = words_of(block, block == NULL ? 0 : count);
    for (char **variable = environ; block == NULL && *variable != NULL; variable++)
        VECTOR_PUSH(&variables, *variable);
    return variables;
}

/* False if the program has chosen another VM for the child. */
static bool name_this_vm(word_list *variables) {
    for (size_t i = 0; i < variables->count; i++)
        if (text_after(variables->items[i], ALTERNATE_VM_VARIABLE "=") != NULL)
            return strcmp(variables->items[i], assignment) == 0;
    VECTOR_PUSH(variables, assignment);
    return true;
}

static jint launch(JNIEnv *env, jobject process, jint mode, jbyteArray helper, jbyteArray program, jbyteArray arguments,
                   jint argument_count, jbyteArray variables, jint variable_count, jbyteArray folder, jintArray files,
                   jboolean merges_errors) {
    SCOPED_FREE char *program_text = bytes_of(env, program);
    SCOPED_FREE char *folder_text = bytes_of(env, folder);
    if (is_java(program_text, folder_text)) {
        SCOPED_FREE char *argument_block = bytes_of(env, arguments);
        SCOPED_FREE char *variable_block = bytes_of(env, variables);
        word_list new_arguments = words_of(argument_block, argument_count);
        word_list new_variables = child_variables(variable_block, variable_count);
        if (name_this_vm(&new_variables))
            drop_vm_choices(&new_arguments);
        argument_count = (jint)new_arguments.count;
        variable_count = (jint)new_variables.count;
        arguments = block_of(env, &new_arguments);
        variables = block_of(env, &new_variables);
        if (variables == NULL)
            return -1;
    }
    return __atomic_load_n(&library_launch, __ATOMIC_RELAXED)(env, process, mode, helper, program, arguments,
                                                              argument_count, variables, variable_count, folder, files,
                                                              merges_errors);
}

void *children_intercept(const char *jni_name, void *function) {
    if (assignment == NULL || strcmp(jni_name, "Java_java_lang_ProcessImpl_forkAndExec") != 0)
        return function;
    __atomic_store_n(&library_launch, (launch_function *)function, __ATOMIC_RELAXED);
    return (void *)launch;
}
