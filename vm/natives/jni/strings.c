/* JNI: strings. Native code always gets a copy, in a critical region too: most strings are stored as Latin-1. */
#include "vm/natives/jni/functions.h"

#include "vm/base/utf8.h"
#include "vm/runtime/strings.h"

#include <stdlib.h>

static struct string_view view_of(struct thread *thread, jstring string) {
    return string_view(&thread->mutator, jni_object(thread, string));
}

static size_t utf8_length_bytes(struct string_view view) {
    size_t length_bytes = view.length;
    for (size_t i = 0; i < view.length; i++) {
        uint16_t unit = string_view_at(view, i);
        length_bytes += (unit == 0 || unit >= 0x80) + (unit >= 0x800);
    }
    return length_bytes;
}

static void copy_utf16(struct string_view view, size_t first, size_t count, jchar *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = string_view_at(view, first + i);
}

/* Ends with a zero byte. */
static void copy_utf8(struct string_view view, size_t first, size_t count, char *out) {
    for (size_t i = first; i < first + count; i++) {
        uint16_t unit = string_view_at(view, i);
        if (LIKELY(unit != 0 && unit < 0x80))
            *out++ = (char)unit;
        else
            out += utf8_encode_unit(unit, out);
    }
    *out = '\0';
}

static jstring new_string(JNIEnv *env, const jchar *units, jsize length) {
    JNI_ENTRY(env);
    if (length >= 0)
        return local_ref(self, string_from_utf16(self, units, length));
    throw_new(self, EXC_NEGATIVE_ARRAY_SIZE, "%d", length);
    return NULL;
}

static jstring new_string_utf(JNIEnv *env, const char *text) {
    JNI_ENTRY(env);
    return text == NULL ? NULL : local_ref(self, string_from_utf8(self, text));
}

static jsize get_string_length(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return (jsize)view_of(self, string).length;
}

jlong jni_string_utf_length(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return (jlong)utf8_length_bytes(view_of(self, string));
}

static jsize get_string_utf_length(JNIEnv *env, jstring string) {
    jlong length_bytes = jni_string_utf_length(env, string);
    return length_bytes < INT32_MAX ? (jsize)length_bytes : INT32_MAX - 1;
}

/* NULL when it has thrown. */
static void *copy_new(struct thread *self, size_t size_bytes, jboolean *is_copy) {
    void *copy = malloc(size_bytes);
    if (copy == NULL)
        throw_new(self, EXC_OUT_OF_MEMORY, "no native memory for a copy of a string");
    else if (is_copy != NULL)
        *is_copy = JNI_TRUE;
    return copy;
}

static const jchar *get_string_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    JNI_ENTRY(env);
    struct string_view view = view_of(self, string);
    jchar *copy = copy_new(self, ((size_t)view.length + 1) * sizeof *copy, is_copy);
    if (copy != NULL) {
        copy_utf16(view, 0, view.length, copy);
        copy[view.length] = 0;
    }
    return copy;
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    JNI_ENTRY(env);
    struct string_view view = view_of(self, string);
    char *copy = copy_new(self, utf8_length_bytes(view) + 1, is_copy);
    if (copy != NULL)
        copy_utf8(view, 0, view.length, copy);
    return copy;
}

static void release_string_chars(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jstring string,
                                 const jchar *copy) {
    free((void *)copy);
}

static void release_string_utf_chars(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jstring string,
                                     const char *copy) {
    free((void *)copy);
}

static bool check_region(struct thread *self, struct string_view view, jsize first, jsize count) {
    if (first >= 0 && count >= 0 && (int64_t)first + count <= view.length)
        return true;
    throw_plain(self, EXC_STRING_INDEX);
    return false;
}

static void get_string_region(JNIEnv *env, jstring string, jsize first, jsize count, jchar *buffer) {
    JNI_ENTRY(env);
    struct string_view view = view_of(self, string);
    if (check_region(self, view, first, count))
        copy_utf16(view, first, count, buffer);
}

static void get_string_utf_region(JNIEnv *env, jstring string, jsize first, jsize count, char *buffer) {
    JNI_ENTRY(env);
    struct string_view view = view_of(self, string);
    if (check_region(self, view, first, count) && buffer != NULL)
        copy_utf8(view, first, count, buffer);
}

void jni_add_strings(struct JNINativeInterface_ *table) {
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
}
