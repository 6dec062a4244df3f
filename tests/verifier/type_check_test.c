/* What the type checker asks of its host, since each question may load a class. Its verdicts are compared with
 * HotSpot's from Java, in tests/java/verify. */
#include "tests/classfile/sample.h"
#include "vm/base/memory.h"
#include "vm/classfile/opcodes.h"
#include "vm/loader/verifying/type_check.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static char questions[256];

/* Names that start with I are interfaces, and those with M are missing. Only Sample has a superclass. */
static enum answer note(const char *question, struct name_slice name, bool is_true) {
    sprintf(questions + strlen(questions), "%s %.*s;", question, (int)name.length, name.text);
    return *name.text == 'M' ? ANSWER_FAILED : is_true;
}

static enum answer is_interface(struct verifier_host *host, struct name_slice name) {
    (void)host;
    return note("interface", name, *name.text == 'I');
}

static enum answer is_subclass(struct verifier_host *host, struct name_slice name, struct name_slice super) {
    (void)host;
    return note("subclass", name, *name.text == 'S' && *super.text == 'B');
}

static enum answer is_protected_elsewhere(struct verifier_host *host, struct name_slice owner, unsigned member) {
    (void)host;
    return note("protected", owner, member == SAMPLE_BASE_FIELD);
}

static enum verdict verify_as(const char *class_name, struct sample sample) {
    struct span bytes = sample_bytes(sample);
    struct parse_error error;
    struct classfile *file = classfile_parse(bytes.bytes, bytes.length, &(struct parse_options){0}, &error);
    assert_non_null(file);
    SCOPED_SYMBOL name = symbol_of(class_name);
    SCOPED_FREE char *message = NULL;
    questions[0] = '\0';
    enum verdict verdict =
        type_check(file, &(struct verifier_host){name, is_interface, is_subclass, is_protected_elsewhere}, &message);
    classfile_free(file);
    return verdict;
}

static void assert_conversion(const char *descriptor, enum verdict verdict, const char *expected_questions) {
    struct sample identity = {"convert", descriptor, .access = ACC_STATIC, 1, 1, BYTES(OP_aload_0, OP_areturn)};
    assert_int_equal(verify_as("Sample", identity), verdict);
    assert_string_equal(questions, expected_questions);
}

static void test_same_name_and_object_load_nothing(void **state) {
    (void)state;
    assert_conversion("(LMissing;)LMissing;", VERDICT_SOUND, "");
    assert_conversion("([[LMissing;)[Ljava/lang/Object;", VERDICT_SOUND, "");
    assert_conversion("([I)[Ljava/lang/Object;", VERDICT_UNSOUND, "");
    assert_conversion("([B)[Z", VERDICT_UNSOUND, "");
}

static void test_only_the_target_is_loaded_if_it_is_an_interface(void **state) {
    (void)state;
    assert_conversion("(LMissing;)LInterface;", VERDICT_SOUND, "interface Interface;");
    assert_conversion("([I)LInterface;", VERDICT_UNSOUND, "interface Interface;");
    assert_conversion("([LSample;)[LBase;", VERDICT_SOUND, "interface Base;subclass Sample;");
}

static void test_a_failure_to_load_ends_the_check(void **state) {
    (void)state;
    assert_conversion("(LSample;)LMissing;", VERDICT_HOST_FAILED, "interface Missing;");
    assert_conversion("(LMissing;)LBase;", VERDICT_HOST_FAILED, "interface Base;subclass Missing;");
}

static void test_a_descriptor_cannot_name_a_hidden_class(void **state) {
    (void)state;
    struct sample returns_this = {"self", "()LSample;", .max_stack = 1, 1, BYTES(OP_aload_0, OP_areturn)};
    assert_int_equal(verify_as("Sample", returns_this), VERDICT_SOUND);
    assert_int_equal(verify_as("Sample+0x1", returns_this), VERDICT_UNSOUND);
}

static void test_a_protected_field_is_read_only_through_this_class(void **state) {
    (void)state;
    struct sample reader = {"read",
                            "(LSample;)I",
                            .access = ACC_STATIC,
                            1,
                            1,
                            BYTES(OP_aload_0, OP_getfield, 0, SAMPLE_BASE_FIELD, OP_ireturn)};
    assert_int_equal(verify_as("Sample", reader), VERDICT_SOUND);
    reader.descriptor = "(LBase;)I";
    assert_int_equal(verify_as("Sample", reader), VERDICT_UNSOUND);
}

static void test_a_broken_stack_map_is_a_format_error(void **state) {
    (void)state;
    struct sample jump = {"jump", "()V", .access = ACC_STATIC, 0, 0, BYTES(OP_goto, 0, 3, OP_return), BYTES(0, 1, 3)};
    assert_int_equal(verify_as("Sample", jump), VERDICT_SOUND);
    jump.stack_map = BYTES(0, 1, 250, 0, 3);
    assert_int_equal(verify_as("Sample", jump), VERDICT_UNREADABLE);
    jump.stack_map = BYTES(0, 1, 2);
    assert_int_equal(verify_as("Sample", jump), VERDICT_UNSOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_same_name_and_object_load_nothing),
        cmocka_unit_test(test_only_the_target_is_loaded_if_it_is_an_interface),
        cmocka_unit_test(test_a_failure_to_load_ends_the_check),
        cmocka_unit_test(test_a_descriptor_cannot_name_a_hidden_class),
        cmocka_unit_test(test_a_protected_field_is_read_only_through_this_class),
        cmocka_unit_test(test_a_broken_stack_map_is_a_format_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
