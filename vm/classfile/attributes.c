/* Recognises attributes by their interned names. */
#include "vm/classfile/attributes.h"

#include "vm/classfile/hints.h"

#include <pthread.h>

#define AS_ROW(name, first_major, places, may_repeat) {#name, first_major, places, may_repeat},
static const struct {
    const char *name;
    uint8_t first_major, places;
    bool may_repeat;
} rules[] = {ATTRIBUTES(AS_ROW)};

static const struct symbol *symbols[ATTRIBUTE_LIMIT];
static pthread_once_t symbols_once = PTHREAD_ONCE_INIT;

static void intern_names(void) {
    for (enum attribute kind = 0; kind < ATTRIBUTE_LIMIT; kind++)
        symbols[kind] = symbol_of(rules[kind].name);
}

void attributes_initialize(void) {
    pthread_once(&symbols_once, intern_names);
}

const char *attribute_name(enum attribute kind) {
    return rules[kind].name;
}

/* How HotSpot's messages differ from place to place. */
struct wording {
    const char *bad_name, *owner, *adjective;
};

static struct wording wording_of(enum attribute_place place) {
    switch (place) {
    case ON_CLASS:
        return (struct wording){"Attribute name has bad constant pool index %u", "", "classfile"};
    case ON_METHOD:
        return (struct wording){"Invalid method attribute name index %u", " for method", "method"};
    case ON_CODE:
        return (struct wording){"Invalid code attribute name index %u", "", "code"};
    case ON_COMPONENT:
        return (struct wording){"Invalid Record attribute name index %u", " for Record component", "component"};
    default:
        return (struct wording){"Invalid field attribute index %u", " for field", "field"};
    }
}

static bool fail_repeat(const struct attribute_walk *walk) {

    if (walk->kind == ATTRIBUTE_ConstantValue)
        return parser_fail(walk->parser, "Duplicate ConstantValue attribute");
    bool names_owner =
        walk->kind != ATTRIBUTE_Code && walk->kind != ATTRIBUTE_Exceptions && walk->kind != ATTRIBUTE_MethodParameters;
    return parser_fail(walk->parser, "Multiple %s attributes%s", rules[walk->kind].name,
                       names_owner ? wording_of(walk->place).owner : "");
}

static bool fail_length(const struct attribute_walk *walk) {
    struct parser *parser = walk->parser;
    const char *name = rules[walk->kind].name;
    switch (walk->kind) {
    case ATTRIBUTE_Code:
        return parser_fail(parser, "Code segment has wrong length");
    case ATTRIBUTE_LineNumberTable:
    case ATTRIBUTE_Exceptions:
    case ATTRIBUTE_Record:
        return parser_fail(parser, "%s attribute has wrong length", name);
    case ATTRIBUTE_LocalVariableTable:
    case ATTRIBUTE_LocalVariableTypeTable:
        return parser_fail(parser, "%s has wrong length", name);
    case ATTRIBUTE_BootstrapMethods:
        return parser_fail(parser, "Bad length on BootstrapMethods");
    case ATTRIBUTE_SourceFile:
    case ATTRIBUTE_InnerClasses:
    case ATTRIBUTE_NestHost:
    case ATTRIBUTE_NestMembers:
    case ATTRIBUTE_PermittedSubclasses:
        return parser_fail(parser, "Wrong %s attribute length", name);
    case ATTRIBUTE_ConstantValue:
    case ATTRIBUTE_Deprecated:
    case ATTRIBUTE_Synthetic:
    case ATTRIBUTE_MethodParameters:
        return parser_fail(parser, "Invalid %s %s attribute length %u", name, wording_of(walk->place).adjective,
                           walk->length_bytes);
    default:
        if (walk->place & (ON_FIELD | ON_STATIC_FIELD))
            return parser_fail(parser, "Wrong size %u for field's %s attribute", walk->length_bytes, name);
        return parser_fail(parser, "%s %s attribute length %u", walk->place == ON_CLASS ? "Wrong" : "Invalid", name,
                           walk->length_bytes);
    }
}

bool attribute_expect_length(struct attribute_walk *walk, size_t length_bytes) {
    return walk->length_bytes == length_bytes || fail_length(walk);
}

struct span attribute_keep(struct attribute_walk *walk) {
    struct parser *parser = walk->parser;
    if (parser->has_failed)
        return (struct span){0};
    parser->cursor = walk->body;
    if (parser_take(parser, walk->length_bytes) == NULL)
        return (struct span){0};
    return (struct span){arena_copy(&parser->file->arena, walk->body, walk->length_bytes), walk->length_bytes};
}

/* False if the attribute is the caller's to read. */
static bool read_common(struct attribute_walk *walk) {
    struct parser *parser = walk->parser;
    switch (walk->kind) {
    case ATTRIBUTE_Signature:
        if (attribute_expect_length(walk, 2))
            walk->owner->signature =
                parser->file
                    ->constants[parser_index(parser, CONSTANT_UTF8,
                                             walk->place == ON_CLASS
                                                 ? "Invalid constant pool index %u in Signature attribute"
                                                 : "Invalid Signature attribute at constant pool index %u")]
                    .utf8;
        return true;
    case ATTRIBUTE_Synthetic:
        walk->owner->access |= ACC_SYNTHETIC;
        __attribute__((fallthrough));
    case ATTRIBUTE_Deprecated:
        attribute_expect_length(walk, 0);
        return true;
    case ATTRIBUTE_RuntimeVisibleAnnotations:
        walk->owner->annotations = attribute_keep(walk);
        if (parser->options->hint_of != NULL)
            walk->owner->hints = hints_in_annotations(parser->file, walk->owner->annotations, parser->options);
        return true;
    case ATTRIBUTE_RuntimeVisibleTypeAnnotations:
        walk->owner->type_annotations = attribute_keep(walk);
        return true;
    case ATTRIBUTE_RuntimeInvisibleAnnotations:
    case ATTRIBUTE_RuntimeInvisibleParameterAnnotations:
    case ATTRIBUTE_RuntimeInvisibleTypeAnnotations:
    case ATTRIBUTE_SourceDebugExtension:
    case ATTRIBUTE_LIMIT:
        parser_take(parser, walk->length_bytes);
        return true;
    default:
        return false;
    }
}

static enum attribute recognise(const struct attribute_walk *walk, const struct symbol *name) {
    for (enum attribute kind = 0; kind < ATTRIBUTE_LIMIT; kind++)
        if (symbols[kind] == name)
            return (rules[kind].places & walk->place) && walk->parser->file->major >= rules[kind].first_major
                       ? kind
                       : ATTRIBUTE_LIMIT;
    return ATTRIBUTE_LIMIT;
}

struct attribute_walk attribute_walk_begin(struct parser *parser, enum attribute_place place,
                                           struct member_info *owner) {
    return (struct attribute_walk){parser, place, owner, .remaining = parser_u16(parser)};
}

bool attribute_walk_next(struct attribute_walk *walk) {
    struct parser *parser = walk->parser;
    if (parser->has_failed || (walk->body != NULL && !attribute_expect_length(walk, parser->cursor - walk->body)))
        return false;
    while (walk->remaining > 0) {
        walk->remaining--;
        const uint8_t *header = parser_take(parser, 6);
        if (header == NULL)
            return false;
        unsigned name = read_u16(header);
        if (!parser_has(parser, name, CONSTANT_UTF8))
            return parser_fail(parser, wording_of(walk->place).bad_name, name);
        walk->kind = recognise(walk, parser->file->constants[name].utf8);
        walk->body = parser->cursor;
        walk->length_bytes = read_u32(header + 2);
        if (walk->kind != ATTRIBUTE_LIMIT && (walk->seen & 1U << walk->kind) && !rules[walk->kind].may_repeat)
            return fail_repeat(walk);
        walk->seen |= 1U << walk->kind;
        if (!read_common(walk))
            return true;
    }
    return false;
}
