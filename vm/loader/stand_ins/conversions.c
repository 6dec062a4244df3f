/* The adaptations between a functional interface's types and its implementation's (see LambdaMetafactory). */
#include "vm/loader/stand_ins/conversions.h"

#include "vm/library/known.h"
#include "vm/library/rows/generated.h"

/* TYPE_NONE unless `class` is a box. */
static enum type boxed_type(const struct class *class) {
    for (enum type type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
        if (known.boxes[type] == class)
            return type;
    return TYPE_NONE;
}

bool class_adapts_to(const struct class *from, const struct class *to, bool is_strict) {
    if (from == to || from->type == TYPE_VOID || to->type == TYPE_VOID)
        return from == to;
    if (to->type == TYPE_REF && from->type == TYPE_REF)
        return !is_strict || class_is_subtype(from, to);
    if (to->type == TYPE_REF)
        return class_is_subtype(known.boxes[from->type], to);
    enum type type = from->type == TYPE_REF ? boxed_type(from) : from->type;
    return type == TYPE_NONE ? !is_strict : type == to->type || type_widens_to(type, to->type);
}

/* The verifier lets any reference pass for an interface, so a value's interface type proves nothing. */
static void emit_cast(struct class_writer *writer, const struct class *from, const struct class *to) {
    bool is_proven = from->component == NULL && !class_is_interface(from) && class_is_subtype(from, to);
    if (from != to && to != known.object_class && !is_proven)
        emit_class(writer, OP_checkcast, to->name->text);
}

static void emit_widening(struct class_writer *writer, enum type from, enum type to) {
    if (!type_widens_to(from, to))
        return;
    if (to == TYPE_LONG)
        emit(writer, OP_i2l);
    else if (to == TYPE_FLOAT)
        emit(writer, from == TYPE_LONG ? OP_l2f : OP_i2f);
    else if (to == TYPE_DOUBLE)
        emit(writer, from == TYPE_FLOAT ? OP_f2d : from == TYPE_LONG ? OP_l2d : OP_i2d);
}

static void emit_boxing(struct class_writer *writer, enum type from, const struct class *to) {
    enum type type = boxed_type(to) != TYPE_NONE ? boxed_type(to) : from;
    const char *box = known.boxes[type]->name->text;
    SCOPED_FREE char *descriptor = text_format("(%c)L%s;", type_letter(type), box);
    emit_widening(writer, from, type);
    emit_member(writer, OP_invokestatic, box, "valueOf", descriptor);
    emit_cast(writer, known.boxes[type], to);
}

static void emit_unboxing(struct class_writer *writer, const struct class *from, enum type to) {
    enum type type = boxed_type(from);
    const char *box = from->name->text;
    if (type == TYPE_NONE) {
        box = to == TYPE_BOOLEAN || to == TYPE_CHAR ? known.boxes[to]->name->text : NUMBER_CLASS;
        emit_class(writer, OP_checkcast, box);
    }
    if (type != TYPE_CHAR) /* A Number converts itself. */
        type = to;
    SCOPED_FREE char *name = text_format("%sValue", type_name(type));
    emit_member(writer, OP_invokevirtual, box, name, (const char[]){'(', ')', type_letter(type), '\0'});
    emit_widening(writer, type, to);
}

void emit_conversion(struct class_writer *writer, const struct class *from, const struct class *through,
                     const struct class *to) {
    if (from->type == TYPE_VOID || to->type == TYPE_VOID)
        return;
    if (from->type == TYPE_REF && through->type == TYPE_REF) {
        emit_cast(writer, from, through);
        from = through;
    }
    if (from->type == TYPE_REF && to->type == TYPE_REF)
        emit_cast(writer, from, to);
    else if (from->type == TYPE_REF)
        emit_unboxing(writer, from, to->type);
    else if (to->type == TYPE_REF)
        emit_boxing(writer, from->type, to);
    else
        emit_widening(writer, from->type, to->type);
}
