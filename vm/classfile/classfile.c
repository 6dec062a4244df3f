/* The outline of a class file (JVMS 4.1). Checks come in HotSpot's order and fail in its words, because programs and
 * their tests match on both. */
#include "vm/classfile/classfile.h"

#include "vm/classfile/attributes.h"
#include "vm/classfile/legality.h"
#include "vm/classfile/parser.h"
#include "vm/classfile/specified_names.h"

#include <string.h>

enum { PREVIEW_MINOR = 0xffff };

static bool check_version(struct parser *parser) {
    const char *name = parser->class_name;
    unsigned major = parser->file->major, minor = parser->file->minor;
    unsigned newest = parser->options->newest_major != 0 ? parser->options->newest_major : JAVA_25;
    parser->error->major = major > newest ? major : 0;
    if (major < JAVA_1)
        return parser_fail_as(parser, PARSE_VERSION,
                              "%s (class file version %u.%u) was compiled with an invalid major version", name, major,
                              minor);
    if (major > newest)
        return parser_fail_as(parser, PARSE_VERSION,
                              "%s has been compiled by a more recent version of the Java Runtime (class file version "
                              "%u.%u), this version of the Java Runtime only recognizes class file versions up to %u.0",
                              name, major, minor, newest);
    if (major < JAVA_12 || minor == 0)
        return true;
    if (minor != PREVIEW_MINOR)
        return parser_fail_as(parser, PARSE_VERSION,
                              "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name,
                              major, minor);
    if (major != newest)
        return parser_fail_as(
            parser, PARSE_VERSION,
            "%s (class file version %u.%u) was compiled with preview features that are unsupported. This version of "
            "the Java Runtime only recognizes preview features for class file version %u.%u",
            name, major, minor, newest, PREVIEW_MINOR);
    return parser->options->enable_preview || parser_fail_as(parser, PARSE_VERSION,
                                                             "Preview features are not enabled for %s (class file "
                                                             "version %u.%u). Try running with '--enable-preview'",
                                                             name, major, minor);
}

static bool parse_header(struct parser *parser) {
    const uint8_t *header = parser_take(parser, 8);
    if (header == NULL)
        return false;
    if (read_u32(header) != 0xcafebabe)
        return parser_fail(parser, "Incompatible magic value %u", read_u32(header));
    parser->file->minor = read_u16(header + 4);
    parser->file->major = read_u16(header + 6);
    return check_version(parser);
}

static bool parse_identity(struct parser *parser) {
    struct classfile *file = parser->file;
    file->access = parser_u16(parser) & ~(ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC);
    if (!check_class_access(parser, &file->access))
        return false;
    if (parser->module_tag != 0)
        return parser_fail(parser, "Unknown constant tag %u", parser->module_tag);
    file->this_class = parser_index(parser, CONSTANT_CLASS, "Invalid this class index %u in constant pool");
    if (file->this_class == 0)
        return false;
    const char *name = pool_text(file, file->this_class)->text;
    if (*name == '[')
        return parser_fail(parser, "Bad class name");
    if (parser->options->name == NULL)
        parser->class_name = name;
    file->super_class = parser_u16(parser);
    if (file->super_class == 0 ? strcmp(name, OBJECT_CLASS) != 0
                               : !parser_has(parser, file->super_class, CONSTANT_CLASS))
        return parser_fail(parser, "Invalid superclass index %u", file->super_class);
    return file->super_class == 0 || *pool_text(file, file->super_class)->text != '[' ||
           parser_fail(parser, "Bad superclass name");
}

static bool parse_interfaces(struct parser *parser) {
    struct index_list *interfaces = &parser->file->interfaces;
    if (!parser_class_list(parser, interfaces, "Interface name has bad constant pool index %u"))
        return false;
    parser_clear_keys(parser, interfaces->count);
    for (unsigned i = 0; i < interfaces->count; i++) {
        const struct symbol *name = pool_text(parser->file, interfaces->indices[i]);
        if (*name->text == '[')
            return parser_fail(parser, "Bad interface name");
        if (parser->is_checking && !parser_add_key(parser, (struct unique_key){(uintptr_t)name}))
            return parser_fail(parser, "Duplicate interface name \"%s\"", name->text);
    }
    return true;
}

static bool check_ending(struct parser *parser) {
    const struct classfile *file = parser->file;
    if (parser->cursor != parser->end)
        return parser_fail_as(parser, PARSE_FORMAT, "Extra bytes at the end of class file %s", parser->class_name);
    if ((file->access & ACC_INTERFACE) &&
        (file->super_class == 0 || strcmp(pool_text(file, file->super_class)->text, OBJECT_CLASS) != 0))
        return parser_fail(parser, "Interfaces must have java.lang.Object as superclass");
    return !parser->has_failed;
}

struct classfile *classfile_parse(const uint8_t *bytes, size_t length_bytes, const struct parse_options *options,
                                  struct parse_error *error) {
    struct parser parser = {.cursor = bytes,
                            .end = bytes + length_bytes,
                            .file = memory_new(sizeof *parser.file),
                            .options = options,
                            .error = error,
                            .class_name = options->name == NULL ? "<Unknown>" : options->name,
                            .is_checking = !options->is_trusted};
    error->major = 0;
    attributes_initialize();
    bool is_parsed = parse_header(&parser) && parse_pool(&parser) && parse_identity(&parser) &&
                     parse_interfaces(&parser) && parse_fields(&parser) && parse_methods(&parser) &&
                     parse_class_attributes(&parser) && check_ending(&parser);
    free(parser.passed_checks);
    VECTOR_FREE(&parser.keys);
    VECTOR_FREE(&parser.lines);
    VECTOR_FREE(&parser.variables);
    VECTOR_FREE(&parser.generic_variables);
    if (is_parsed)
        return parser.file;
    classfile_free(parser.file);
    return NULL;
}

void classfile_free(struct classfile *file) {
    if (file == NULL)
        return;
    symbol_batch_begin();
    for (unsigned i = 1; i < file->constant_count; i++)
        if (file->tags[i] == CONSTANT_UTF8)
            symbol_release_batched(file->constants[i].utf8);
    symbol_batch_end();
    arena_free(&file->arena);
    free(file);
}

/* The table is in no order. An exact entry wins at once; otherwise the last of the nearest before `bci`. */
int method_info_line(const struct method_info *method, uint32_t bci) {
    const struct line_info *best = NULL;
    for (uint32_t i = 0; i < method->line_count; i++) {
        const struct line_info *entry = &method->lines[i];
        if (entry->start_bci == bci)
            return entry->line;
        if (entry->start_bci < bci && (best == NULL || entry->start_bci >= best->start_bci))
            best = entry;
    }
    return best == NULL ? -1 : best->line;
}
