/* -XX flags and -Xlog. The tests run in a temporary folder. */
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"

#include <glob.h>
#include <setjmp.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static bool is_loud, is_ratio_given;
static uint64_t ratio = 8, size_bytes;
static unsigned fit;
static const char *path;
static char folder[] = P_tmpdir "/midden-options-XXXXXX";

static const struct flag table[] = {
    {"Loud", FLAG_BOOL, &is_loud, "Shout."},
    {"Ratio", FLAG_NUMBER, &ratio, "A ratio.", 1, 15, .was_given = &is_ratio_given},
    {"Size", FLAG_SIZE, &size_bytes, "A size.", 1 << 20},
    {"Fit", FLAG_CHOICE, &fit, "A fit.", .choices = (const char *const[]){"first", "best", NULL}},
    {"Path", FLAG_TEXT, &path, "A path."},
    {0},
};

static const char *contents_of(const char *file_name) {
    static char text[1024];
    FILE *file = fopen(file_name, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void apply_flag(const char *option) {
    flags_apply(option);
}

static void assert_refused(void (*apply)(const char *option), const char *option, const char *advice) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        if (freopen("refusal", "w", stderr) != NULL && setvbuf(stderr, NULL, _IONBF, 0) == 0)
            apply(option);
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(WEXITSTATUS(status), 1);
    if (strstr(contents_of("refusal"), advice) == NULL)
        fail_msg("%s gave: %s", option, contents_of("refusal"));
}

static void test_flags_of_each_type_are_set(void **state) {
    (void)state;
    assert_false(flag_was_given(flags_find("Ratio")));
    assert_true(flags_apply("+Loud") && flags_apply("Ratio=15") && flags_apply("Size=2G") && flags_apply("Fit=BEST") &&
                flags_apply("Path=a=b"));
    assert_true(is_loud && is_ratio_given && flag_was_given(flags_find("Ratio")));
    assert_int_equal(ratio, 15);
    assert_int_equal(size_bytes, 2ULL << 30);
    assert_int_equal(fit, 1);
    assert_string_equal(path, "a=b");
    assert_false(flags_apply("Rati=3"));
}

static void test_wrong_flags_are_refused_with_advice(void **state) {
    (void)state;
    assert_refused(apply_flag, "Loud=true", "-XX:+Loud");
    assert_refused(apply_flag, "+Ratio", "-XX:Ratio=N");
    assert_refused(apply_flag, "Ratio=16", "between 1 and 15");
    assert_refused(apply_flag, "Ratio=-1", "not negative");
    assert_refused(apply_flag, "Size=4k", "at least 1m");
    assert_refused(apply_flag, "Fit=worst", "first|best");
}

static void test_sizes_that_are_malformed_or_too_large_are_rejected(void **state) {
    (void)state;
    const char *wrong[] = {"", "m", " 1", "-1", "1mb", "1.5g", "1x", "16777216t", "18446744073709551616"};
    uint64_t size;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(size_parse(wrong[i], &size));
    assert_true(size_parse("010k", &size));
    assert_int_equal(size, 10240);
}

static void test_distance_counts_edits_and_ignores_case(void **state) {
    (void)state;
    assert_int_equal(name_distance("kitten", "SITTING"), 3);
    assert_int_equal(name_distance("", "cms"), 3);
}

static void test_last_matching_selection_decides(void **state) {
    (void)state;
    log_configure(":gc*,age+gc=off,class+load=debug,safepoint=warning:file=selected:none");
    assert_true(log_enabled("gc") && log_enabled("gc+heap") && log_enabled("class+load"));
    assert_false(log_enabled("gc+age") || log_enabled("class") || log_enabled("class+load+path") ||
                 log_enabled("safepoint"));
    log_configure(":disable");
    assert_false(log_enabled("gc"));
}

static void test_a_wildcard_leaves_out_detail_until_its_level_is_lowered(void **state) {
    (void)state;
    log_configure(":gc*:file=levels:level");
    assert_true(log_enabled("gc+heap") && !log_enabled("gc+age"));
    log_configure(":gc*=debug:file=levels:level");
    log_line("gc+age", "ages");
    assert_string_equal(contents_of("levels"), "[debug] ages\n");
    log_configure(":gc+age=info,monitorinflation:file=levels");
    assert_true(!log_enabled("gc+age") && log_enabled("monitorinflation"));
    log_configure(":disable");
}

static void test_decorations_are_ordered_and_padded_as_hotspots(void **state) {
    (void)state;
    log_configure(":gc*:file=\"a:b\":tags,level");
    log_line("gc+heap", "space %d", 1);
    log_line("class+load", "not selected");
    log_line("gc", "Pause");
    log_configure(":disable");
    assert_string_equal(contents_of("a:b"), "[info][gc,heap] space 1\n[info][gc     ] Pause\n");
}

static void test_full_file_is_rotated(void **state) {
    (void)state;
    log_configure(":gc:rotated:none:filecount=2,filesize=8");
    log_line("gc", "long enough");
    log_line("gc", "next");
    log_configure(":disable");
    assert_string_equal(contents_of("rotated.0"), "long enough\n");
    assert_string_equal(contents_of("rotated"), "next\n");
}

static void test_archives_are_numbered_with_equal_widths(void **state) {
    (void)state;
    log_configure(":gc:many:none:filecount=32,filesize=1");
    log_line("gc", "first");
    log_configure(":disable");
    assert_string_equal(contents_of("many.00"), "first\n");
}

static void test_a_log_that_is_cut_while_open_starts_again_at_its_beginning(void **state) {
    (void)state;
    log_configure(":gc:cut:none");
    log_line("gc", "before");
    assert_int_equal(truncate("cut", 0), 0);
    log_line("gc", "after");
    log_configure(":disable");
    assert_string_equal(contents_of("cut"), "after\n");
}

static void test_wrong_log_options_are_refused_with_advice(void **state) {
    (void)state;
    assert_refused(log_configure, ":class+lode", "'load'");
    assert_refused(log_configure, ":gc=inof", "'info'");
    assert_refused(log_configure, ":gc::uptim", "'uptime'");
    assert_refused(log_configure, ":gc:file=missing/log", "missing/log");
}

static int set_up(void **state) {
    (void)state;
    flags_register(table);
    return mkdtemp(folder) == NULL ? -1 : chdir(folder);
}

static int tear_down(void **state) {
    (void)state;
    glob_t files;
    glob("*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_flags_of_each_type_are_set),
        cmocka_unit_test(test_wrong_flags_are_refused_with_advice),
        cmocka_unit_test(test_sizes_that_are_malformed_or_too_large_are_rejected),
        cmocka_unit_test(test_distance_counts_edits_and_ignores_case),
        cmocka_unit_test(test_last_matching_selection_decides),
        cmocka_unit_test(test_a_wildcard_leaves_out_detail_until_its_level_is_lowered),
        cmocka_unit_test(test_decorations_are_ordered_and_padded_as_hotspots),
        cmocka_unit_test(test_full_file_is_rotated),
        cmocka_unit_test(test_archives_are_numbered_with_equal_widths),
        cmocka_unit_test(test_a_log_that_is_cut_while_open_starts_again_at_its_beginning),
        cmocka_unit_test(test_wrong_log_options_are_refused_with_advice),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
