/* The records that the model builds from a class file: layouts, vtables, subtypes, member tables and class indices. */
#include "vm/base/memory.h"
#include "vm/loader/loading/construct.h"
#include "vm/model/dispatch.h"
#include "vm/model/metaspace.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct member {
    const char *name, *descriptor;
    uint16_t access;
};

#define MEMBERS(...) ((const struct member[]){__VA_ARGS__, {0}})
#define NO_MEMBERS ((const struct member[]){{0}})

static struct package here, elsewhere;

/* A descriptor that starts with '(' makes a method. */
static struct class *define_in(struct package *package, struct class *super, const struct member *members) {
    struct arena arena = {0};
    size_t count = 0;
    while (members[count].name != NULL)
        count++;
    struct classfile *file = memory_new(sizeof *file);
    struct field_info *fields = ARENA_ARRAY(&arena, struct field_info, count);
    struct method_info *methods = ARENA_ARRAY(&arena, struct method_info, count);
    *file = (struct classfile){.arena = arena, .major = JAVA_17, .fields = fields, .methods = methods};
    for (const struct member *member = members; member->name != NULL; member++) {
        struct member_info info = {symbol_of(member->name), symbol_of(member->descriptor), .access = member->access};
        if (member->descriptor[0] == '(')
            methods[file->method_count++].member = info;
        else
            fields[file->field_count++].member = info;
    }
    return class_new(&(struct class_plan){
        .is_unloadable = true, .name = symbol_of("p/C"), .file = file, .package = package, .super = super});
}

static struct class *define(struct class *super, const struct member *members) {
    return define_in(&here, super, members);
}

/* A type with no members that implements or extends these. */
static struct class *define_implementing(uint16_t access, struct class **interfaces, uint16_t count) {
    struct classfile *file = memory_new(sizeof *file);
    *file = (struct classfile){.major = JAVA_17, .access = access, .interfaces.count = count};
    return class_new(&(struct class_plan){.is_unloadable = true,
                                          .name = symbol_of("p/I"),
                                          .file = file,
                                          .package = &here,
                                          .super = known.object_class,
                                          .interfaces = interfaces});
}

/* One field for each letter, with 'L' for a reference. */
static struct class *define_fields(struct class *super, const char *letters, uint16_t access) {
    size_t count = strlen(letters);
    SCOPED_FREE struct member *members = memory_new((count + 1) * sizeof *members);
    for (size_t i = 0; i < count; i++) {
        SCOPED_FREE char *name = text_format("f%zu", i);
        const char *descriptor = letters[i] == 'L' ? "Lp/C;" : symbol_intern(&letters[i], 1)->text;
        members[i] = (struct member){symbol_of(name)->text, descriptor, access};
    }
    return define(super, members);
}

static int define_roots(__attribute__((unused)) void **state) {
    known_initialize();
    known.object_class = define(NULL, NO_MEMBERS);
    known.class_class = define_fields(known.object_class, "LJ", 0);
    known.cloneable_class = define_implementing(ACC_INTERFACE, NULL, 0);
    known.serializable_class = define_implementing(ACC_INTERFACE, NULL, 0);
    known.arrays[TYPE_REF] = class_new_array(known.object_class);
    return 0;
}

#define TEST(name) static void name(__attribute__((unused)) void **state)

TEST(test_small_objects_have_the_sizes_of_the_design) {
    assert_int_equal(known.object_class->instance_bytes, 8);
    assert_int_equal(define_fields(known.object_class, "ZZZZZZZZ", 0)->instance_bytes, 16);
    assert_int_equal(define_fields(known.object_class, "LI", 0)->instance_bytes, 16);
}

TEST(test_references_lie_together) {
    struct class *class = define_fields(known.object_class, "LJLBIL", 0);
    assert_int_equal(layout_table[class->index].ref_mask, 0x7 << 2);
}

static void mark_slot(void *context, narrow_ref *slot) {
    *slot = (narrow_ref)(uintptr_t)context;
}

/* Marks each field's bytes in `body`, where the scan has marked the references. Returns the bytes of the fields. */
static size_t check_fields(const struct class *class, char *body, char scanned) {
    size_t total_bytes = 0;
    for (; class != NULL; class = class->super) {
        for (const struct field *field = class->fields; field < class->fields + class->field_count; field++) {
            size_t size_bytes = (size_t)1 << type_size_shift(field->type);
            assert_int_equal(field->offset_bytes % size_bytes, 0);
            assert_in_range(field->offset_bytes, sizeof(struct object), class->instance_bytes - size_bytes);
            for (size_t i = 0; i < size_bytes; i++)
                assert_int_equal(body[field->offset_bytes + i], field->type == TYPE_REF && i == 0 ? scanned : 0);
            memset(body + field->offset_bytes, 'f', size_bytes);
            total_bytes += size_bytes;
        }
    }
    return total_bytes;
}

TEST(test_random_hierarchies_are_dense_disjoint_and_scanned_exactly) {
    unsigned seed = 17;
    for (int round = 0; round < 300; round++) {
        struct class *class = known.object_class;
        for (int depth = 0; depth < 5; depth++) {
            char letters[100] = {0};
            for (int i = rand_r(&seed) % (round % 10 == 0 ? 100 : 6); i-- > 0;)
                letters[i] = "ZBCSIFJDLLL"[rand_r(&seed) % 11];
            class = define_fields(class, letters, 0);
        }
        SCOPED_FREE char *body = memory_new(class->instance_bytes);
        layout_scan(&layout_table[class->index], (struct object *)body, mark_slot, (void *)'r');
        size_t field_bytes = check_fields(class, body, 'r');
        assert_null(memchr(body, 'r', class->instance_bytes));
        assert_int_equal(class->instance_bytes, object_align(sizeof(struct object) + field_bytes));
    }
}

TEST(test_statics_extend_the_mirror_under_an_index_of_its_own) {
    struct class *plain = define_fields(known.object_class, "L", 0);
    struct class *class = define_fields(known.object_class, "LL", ACC_STATIC);
    class_lay_out_statics(plain);
    class_lay_out_statics(class);

    assert_int_equal(plain->mirror_index, known.class_class->index);
    assert_int_equal(class->instance_bytes, 8);
    assert_int_not_equal(class->mirror_index, known.class_class->index);
    assert_ptr_equal(class_table[class->mirror_index], known.class_class);
    assert_int_equal(layout_table[class->mirror_index].base_bytes, 32);
    assert_int_equal(layout_table[class->mirror_index].ref_mask, 1 << 2 | 1 << 3 | 1 << 6);
}

static const struct class *callee(const struct class *receiver, const struct class *declarer) {
    return receiver->vtable[declarer->methods[0].vtable_index]->holder;
}

TEST(test_a_package_private_method_is_overridden_only_from_its_package) {
    struct class *base = define(known.object_class, MEMBERS({"m", "()V"}));
    struct class *stranger = define_in(&elsewhere, base, MEMBERS({"m", "()V", ACC_PUBLIC}));
    assert_ptr_equal(callee(stranger, base), base);
    assert_false(base->methods[0].is_overridden);

    struct class *returner = define(stranger, MEMBERS({"m", "()V", ACC_PUBLIC}));
    assert_ptr_equal(callee(returner, base), returner);
    assert_ptr_equal(callee(returner, stranger), returner);
    assert_true(base->methods[0].is_overridden && stranger->methods[0].is_overridden);
}

TEST(test_overriding_is_transitive) {
    struct class *base = define(known.object_class, MEMBERS({"m", "()V"}));
    struct class *opener = define(base, MEMBERS({"m", "()V", ACC_PUBLIC}));
    struct class *stranger = define_in(&elsewhere, opener, MEMBERS({"m", "()V", ACC_PUBLIC}));
    assert_ptr_equal(callee(stranger, base), stranger);
}

TEST(test_a_narrowed_method_is_passed_over_from_another_package) {
    struct class *base = define(known.object_class, MEMBERS({"m", "()V", ACC_PUBLIC}));
    struct class *narrower = define(base, MEMBERS({"m", "()V"}));
    struct class *stranger = define_in(&elsewhere, narrower, MEMBERS({"m", "()V", ACC_PUBLIC}));
    assert_ptr_equal(callee(stranger, base), stranger);
    assert_ptr_equal(callee(stranger, narrower), narrower);
}

TEST(test_subtyping_holds_when_interfaces_share_a_display_slot) {
    struct class *interfaces[3 * DISPLAY_SPARES];
    const uint16_t implemented_count = 2 * DISPLAY_SPARES;
    for (size_t i = 0; i < COUNT_OF(interfaces); i++)
        interfaces[i] = define_implementing(ACC_INTERFACE, NULL, 0);
    struct class *class = define(define_implementing(0, interfaces, implemented_count), NO_MEMBERS);
    for (size_t i = 0; i < COUNT_OF(interfaces); i++)
        assert_int_equal(class_is_subtype(class, interfaces[i]), i < implemented_count);
}

TEST(test_subtyping_holds_past_the_display_and_through_arrays) {
    struct class *chain[2 * DISPLAY_DEPTH] = {known.object_class},
                            *arrays[2 * DISPLAY_DEPTH] = {known.arrays[TYPE_REF]};
    for (size_t i = 1; i < COUNT_OF(chain); i++) {
        chain[i] = define(chain[i - 1], NO_MEMBERS);
        arrays[i] = class_new_array(chain[i]);
    }
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        for (size_t j = 0; j < COUNT_OF(chain); j++) {
            assert_int_equal(class_is_subtype(chain[i], chain[j]), i >= j);
            assert_int_equal(class_is_subtype(arrays[i], arrays[j]), i >= j);
            assert_int_equal(class_is_subtype(arrays[i], chain[j]), j == 0);
            assert_false(class_is_subtype(chain[i], arrays[j]));
        }
    }
    struct class *ints = class_new_array(class_new_primitive(TYPE_INT, NULL, &here));
    assert_false(class_is_subtype(ints, known.arrays[TYPE_REF]));
    assert_true(class_is_subtype(class_new_array(ints), known.arrays[TYPE_REF]));
}

TEST(test_every_member_of_the_largest_class_is_found) {
    SCOPED_FREE char *letters = memset(memory_new(UINT16_MAX + 1), 'B', UINT16_MAX);
    struct class *class = define_fields(known.object_class, letters, 0);
    for (struct field *field = class->fields; field < class->fields + UINT16_MAX; field++)
        assert_ptr_equal(class_find_field(class, field->name, field->descriptor), field);
    assert_null(class_find_field(class, symbol_of("f0"), symbol_of("I")));
}

TEST(test_the_dispatch_cache_keeps_its_entries_as_it_grows) {
    static struct method declared[100], selected[100];
    struct class *class = define(known.object_class, NO_MEMBERS);
    for (size_t count = 0; count < COUNT_OF(declared); count++) {
        for (size_t i = 0; i < COUNT_OF(declared); i++)
            assert_ptr_equal(dispatch_cached(class, &declared[i], dispatch_hash(&declared[i])),
                             i < count ? &selected[i] : NULL);
        dispatch_cache_add(class, &declared[count], &selected[count]);
    }
}

TEST(test_a_freed_index_stays_readable_until_it_is_recycled) {
    struct metaspace_usage before = metaspace_usage();
    struct class *class = define(known.object_class, MEMBERS({"a", "J"}, {"b", "J", ACC_STATIC}));
    class_lay_out_statics(class);
    class_metadata_new(class, 10000);
    assert_in_range(metaspace_usage().used_bytes - before.used_bytes, sizeof *class, 10000);
    assert_true(metaspace_usage().unloadable_bytes > before.unloadable_bytes + 10000);
    uint32_t index = class->index, mirror_index = class->mirror_index;
    class_retire(class);
    class_free(class);

    assert_int_equal(metaspace_usage().used_bytes, before.used_bytes);
    assert_int_equal(metaspace_usage().unloadable_bytes, before.unloadable_bytes);
    assert_int_equal(layout_table[index].base_bytes, 16);
    assert_string_equal(class_table[index]->external_name, "<unloaded>");
    assert_int_not_equal(define(known.object_class, NO_MEMBERS)->index, index);
    class_indices_recycle();
    assert_int_equal(define(known.object_class, NO_MEMBERS)->index, index);
    assert_int_not_equal(define(known.object_class, NO_MEMBERS)->index, mirror_index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_objects_have_the_sizes_of_the_design),
        cmocka_unit_test(test_references_lie_together),
        cmocka_unit_test(test_random_hierarchies_are_dense_disjoint_and_scanned_exactly),
        cmocka_unit_test(test_statics_extend_the_mirror_under_an_index_of_its_own),
        cmocka_unit_test(test_a_package_private_method_is_overridden_only_from_its_package),
        cmocka_unit_test(test_overriding_is_transitive),
        cmocka_unit_test(test_a_narrowed_method_is_passed_over_from_another_package),
        cmocka_unit_test(test_subtyping_holds_when_interfaces_share_a_display_slot),
        cmocka_unit_test(test_subtyping_holds_past_the_display_and_through_arrays),
        cmocka_unit_test(test_every_member_of_the_largest_class_is_found),
        cmocka_unit_test(test_the_dispatch_cache_keeps_its_entries_as_it_grows),
        cmocka_unit_test(test_a_freed_index_stays_readable_until_it_is_recycled),
    };
    return cmocka_run_group_tests(tests, define_roots, NULL);
}
