/* Any class that parses gets a verdict, and in a sound one every instruction can be explained as a null dereference. */
#include "tests/fuzz/fuzzer.h"
#include "vm/base/memory.h"
#include "vm/classfile/null_message.h"
#include "vm/classfile/opcodes.h"
#include "vm/loader/verifying/type_check.h"

/* The host mostly agrees, so that checking goes deep; it reads each name's last byte, for the sanitizer to see. */
static enum answer is_interface(struct verifier_host *host, struct name_slice name) {
    (void)host;
    return name.text[name.length - 1] == '!' ? ANSWER_FAILED : name.length % 2;
}

static enum answer is_subclass(struct verifier_host *host, struct name_slice name, struct name_slice super) {
    return is_interface(host, name) == ANSWER_FAILED ? ANSWER_FAILED : super.text[super.length - 1] != '?';
}

static enum answer is_protected_elsewhere(struct verifier_host *host, struct name_slice owner, unsigned member) {
    return member % 64 == 63 ? is_interface(host, owner) : ANSWER_NO;
}

static void explain_instructions(const struct classfile *file, const struct method_info *method) {
    enum { MAX_EXPLAINED_BCI = 256 };
    for (uint32_t bci = 0; bci < method->code_length && bci < MAX_EXPLAINED_BCI;
         bci += instruction_decode(method->code, method->code_length, bci).length_bytes)
        free(null_message(file, method, bci));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length_bytes) {
    struct parse_error error;
    struct classfile *file = classfile_parse(bytes, length_bytes, &(struct parse_options){0}, &error);
    if (file == NULL)
        return 0;
    struct verifier_host host = {.class_name = pool_text(file, file->this_class),
                                 .is_interface = is_interface,
                                 .is_subclass = is_subclass,
                                 .is_protected_elsewhere = is_protected_elsewhere};
    SCOPED_FREE char *message = NULL;
    enum verdict verdict = type_check(file, &host, &message);
    CHECK(verdict == VERDICT_HOST_FAILED || (message == NULL) == (verdict == VERDICT_SOUND));
    for (unsigned i = 0; i < file->method_count && verdict == VERDICT_SOUND; i++)
        explain_instructions(file, &file->methods[i]);
    classfile_free(file);
    return 0;
}
