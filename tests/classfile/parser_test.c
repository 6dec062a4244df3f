/* The class-file parser. Its agreement with HotSpot is tested from Java, in tests/java/verify. */
#include "tests/classfile/sample.h"
#include "vm/base/memory.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/opcodes.h"

#include <setjmp.h>

#include <cmocka.h>

static struct parse_error error;

static struct sample method(const char *name, const char *descriptor) {
    static const uint8_t code[] = {OP_nop, OP_nop, OP_nop, OP_return};
    return (struct sample){name, descriptor, .access = ACC_STATIC, .max_locals = 300, .code = {code, sizeof code}};
}

static struct classfile *parse(struct sample sample, struct parse_options options) {
    struct span file = sample_bytes(sample);
    return classfile_parse(file.bytes, file.length, &options, &error);
}

static bool is_accepted(struct sample sample, struct parse_options options) {
    struct classfile *file = parse(sample, options);
    classfile_free(file);
    return file != NULL;
}

static void test_lines_are_found_in_an_unsorted_table(void **state) {
    (void)state;
    struct sample sample = method("run", "()V");
    sample.lines = BYTES(0, 2, 0, 3, 0, 30, 0, 1, 0, 10);
    struct classfile *file = parse(sample, (struct parse_options){0});
    const int expected[] = {-1, 10, 10, 30};
    for (uint32_t bci = 0; bci < COUNT_OF(expected); bci++)
        assert_int_equal(method_info_line(file->methods, bci), expected[bci]);
    classfile_free(file);
}

static void test_every_prefix_is_truncated_and_leaks_no_symbol(void **state) {
    (void)state;
    struct sample sample = method("run", "()V");
    assert_true(is_accepted(sample, (struct parse_options){0}));
    size_t count_before = symbol_count();
    struct span file = sample_bytes(sample);
    for (size_t length = 0; length < file.length; length++) {
        assert_null(classfile_parse(file.bytes, length, &(struct parse_options){0}, &error));
        assert_string_equal(error.message, "Truncated class file");
        assert_int_equal(symbol_count(), count_before);
    }
}

static void test_malformed_descriptors_are_rejected(void **state) {
    (void)state;
    const char *wrong[] = {"",      "V",       "(",         "()",       "(V)V", "()VV", "(L;)V",
                           "(La)V", "(La/;)V", "(La//b;)V", "(La.b;)V", "([)V", "()[V"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(is_accepted(method("run", wrong[i]), (struct parse_options){0}));
    assert_true(is_accepted(method("run", "(La)b;[[J)[La/b;"), (struct parse_options){0}));
    assert_string_equal(descriptor_result("(La)b;[[J)[La/b;"), "[La/b;");
}

static void test_names_follow_the_version(void **state) {
    (void)state;
    struct sample dashed = method("a-b", "()V");
    assert_true(is_accepted(dashed, (struct parse_options){0}));
    dashed.major = JAVA_1_4;
    assert_false(is_accepted(dashed, (struct parse_options){0}));
    assert_string_equal(error.message, "Illegal method name \"a-b\" in class Sample");
}

static unsigned hint_of_hidden(const struct symbol *descriptor) {
    return strcmp(descriptor->text, "Ljdk/internal/vm/annotation/Hidden;") == 0 ? HINT_HIDDEN : 0;
}

static void test_only_privileged_classes_give_hints(void **state) {
    (void)state;
    struct sample sample = method("run", "()V");
    sample.is_hidden = true;
    for (int is_privileged = 0; is_privileged <= 1; is_privileged++) {
        struct classfile *file =
            parse(sample, (struct parse_options){.hint_of = is_privileged ? hint_of_hidden : NULL});
        assert_int_equal(file->methods->member.hints, is_privileged ? HINT_HIDDEN : 0);
        classfile_free(file);
    }
}

static void test_types_are_spelt_as_in_source(void **state) {
    (void)state;
    SCOPED_FREE char *strings = descriptor_source_name("[[Ljava/lang/String;I)V");
    SCOPED_FREE char *primitive = descriptor_source_name("JI)V");
    assert_string_equal(strings, "java.lang.String[][]");
    assert_string_equal(primitive, "long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lines_are_found_in_an_unsorted_table),
        cmocka_unit_test(test_every_prefix_is_truncated_and_leaks_no_symbol),
        cmocka_unit_test(test_malformed_descriptors_are_rejected),
        cmocka_unit_test(test_names_follow_the_version),
        cmocka_unit_test(test_only_privileged_classes_give_hints),
        cmocka_unit_test(test_types_are_spelt_as_in_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
