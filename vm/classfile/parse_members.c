/* Fields and methods (JVMS 4.5, 4.6). */
#include "vm/classfile/attributes.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/classfile/specified_names.h"

static bool read_constant_value(struct attribute_walk *walk, struct field_info *field) {
    struct parser *parser = walk->parser;
    if (!attribute_expect_length(walk, 2))
        return false;
    unsigned index = field->constant_value = parser_u16(parser);
    if (index == 0 || index >= parser->file->constant_count)
        return parser_fail(parser, "Bad initial value index %u in ConstantValue attribute", index);
    const char *descriptor = field->member.descriptor->text;
    unsigned tag = parser->file->tags[index];
    if (*descriptor == '[')
        return parser_fail(parser, "Unable to set initial value %u", index);
    if (*descriptor == 'L')
        return (tag == CONSTANT_STRING && strcmp(descriptor, STRING_TYPE) == 0) ||
               parser_fail(parser, "Bad string initial value");
    unsigned wanted = *descriptor == 'J'   ? CONSTANT_LONG
                      : *descriptor == 'F' ? CONSTANT_FLOAT
                      : *descriptor == 'D' ? CONSTANT_DOUBLE
                                           : CONSTANT_INTEGER;
    return tag == wanted || parser_fail(parser, "Inconsistent constant value type");
}

static bool parse_field(struct parser *parser, struct field_info *field) {
    struct member_info *member = &field->member;
    member->access = parser_u16(parser);
    if (!check_field_access(parser, &member->access))
        return false;
    unsigned name = parser_index(parser, CONSTANT_UTF8, "Invalid constant pool index %u for field name");
    if (name == 0 || !check_field_name(parser, name))
        return false;
    member->name = parser->file->constants[name].utf8;
    unsigned descriptor = parser_index(parser, CONSTANT_UTF8, "Invalid constant pool index %u for field signature");
    if (descriptor == 0 || !check_field_descriptor(parser, member->name->text, descriptor))
        return false;
    member->descriptor = parser->file->constants[descriptor].utf8;
    struct attribute_walk walk =
        attribute_walk_begin(parser, member->access & ACC_STATIC ? ON_STATIC_FIELD : ON_FIELD, member);
    while (attribute_walk_next(&walk))
        read_constant_value(&walk, field);
    return !parser->has_failed;
}

static void read_method_attribute(struct attribute_walk *walk, struct method_info *method, unsigned argument_slots) {
    struct parser *parser = walk->parser;
    switch (walk->kind) {
    case ATTRIBUTE_Code:
        parse_code(parser, method, argument_slots);
        break;
    case ATTRIBUTE_Exceptions:
        for (unsigned count = parser_u16(parser); count > 0 && !parser->has_failed; count--)
            parser_index(parser, CONSTANT_CLASS, "Exception name has bad type at constant pool %u");
        if (attribute_expect_length(walk, parser->cursor - walk->body))
            method->exceptions = attribute_keep(walk);
        break;
    case ATTRIBUTE_MethodParameters:
        if (attribute_expect_length(walk, 1 + 4 * parser_u8(parser)))
            method->parameters = attribute_keep(walk);
        break;
    case ATTRIBUTE_AnnotationDefault:
        method->annotation_default = attribute_keep(walk);
        break;
    default:
        ASSERT(walk->kind == ATTRIBUTE_RuntimeVisibleParameterAnnotations);
        method->parameter_annotations = attribute_keep(walk);
    }
}

static bool parse_method(struct parser *parser, struct method_info *method) {
    struct member_info *member = &method->member;
    member->access = parser_u16(parser);
    unsigned name = parser_index(parser, CONSTANT_UTF8, "Illegal constant pool index %u for method name");
    if (name == 0 || !check_method_name(parser, name))
        return false;
    unsigned descriptor = parser_index(parser, CONSTANT_UTF8, "Illegal constant pool index %u for method signature");
    member->name = parser->file->constants[name].utf8;
    member->descriptor = parser->file->constants[descriptor].utf8;
    if (descriptor == 0 || !check_method_access(parser, member->name->text, &member->access) ||
        !check_method_descriptor(parser, member->name->text, descriptor))
        return false;
    unsigned argument_slots =
        parser->is_checking ? descriptor_parameter_slots(member->descriptor->text) + !(member->access & ACC_STATIC) : 0;
    if (argument_slots > MAX_ARGUMENT_SLOTS)
        return parser_fail(parser, "Too many arguments in method signature");
    struct attribute_walk walk = attribute_walk_begin(parser, ON_METHOD, member);
    while (attribute_walk_next(&walk))
        read_method_attribute(&walk, method, argument_slots);
    if (method->code == NULL && !(member->access & (ACC_NATIVE | ACC_ABSTRACT)))
        return parser_fail(parser, "Absent Code attribute in method that is not native or abstract");
    return !parser->has_failed;
}

/* `members` is an array of structures that start with a `member_info`. */
static bool check_unique(struct parser *parser, const char *kind, const void *members, size_t count,
                         size_t stride_bytes) {
    parser_clear_keys(parser, count);
    for (size_t i = 0; i < count && parser->is_checking; i++) {
        const struct member_info *member = (const void *)((const char *)members + i * stride_bytes);
        if (!parser_add_key(parser, (struct unique_key){(uintptr_t)member->name, (uintptr_t)member->descriptor}))
            return parser_fail(parser, "Duplicate %s name \"%s\" with signature \"%s\"", kind, member->name->text,
                               member->descriptor->text);
    }
    return !parser->has_failed;
}

bool parse_fields(struct parser *parser) {
    struct classfile *file = parser->file;
    file->field_count = parser_u16(parser);
    struct field_info *fields = ARENA_ARRAY(&file->arena, struct field_info, file->field_count);
    file->fields = fields;
    for (unsigned i = 0; i < file->field_count; i++)
        if (!parse_field(parser, &fields[i]))
            return false;
    return check_unique(parser, "field", fields, file->field_count, sizeof *fields);
}

bool parse_methods(struct parser *parser) {
    struct classfile *file = parser->file;
    file->method_count = parser_u16(parser);
    struct method_info *methods = ARENA_ARRAY(&file->arena, struct method_info, file->method_count);
    file->methods = methods;
    for (unsigned i = 0; i < file->method_count; i++)
        if (!parse_method(parser, &methods[i]))
            return false;
    return check_unique(parser, "method", methods, file->method_count, sizeof *methods);
}
