/* Decodes the StackMapTable attribute (JVMS 4.7.4). After a failure, reads give zeroes. */
#include "vm/loader/verifying/checker.h"

enum frame_kind { SAME_ONE_ITEM = 64, RESERVED = 128, SAME_ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED };

struct reader {
    struct checker *checker;
    const uint8_t *cursor, *end;
    uint32_t uninitialized_this_count; /* among the locals of the frame being built */
};

static unsigned fail(struct reader *reader, enum verdict verdict, const char *fault) {
    reader->cursor = reader->end;
    return checker_reject_format(reader->checker, verdict, "StackMapTable format error: %s", fault);
}

static unsigned next_u8(struct reader *reader) {
    return reader->cursor < reader->end ? *reader->cursor++
                                        : fail(reader, VERDICT_UNREADABLE, "access beyond the end of attribute");
}

static unsigned next_u16(struct reader *reader) {
    unsigned high = next_u8(reader);
    return high << 8 | next_u8(reader);
}

static vtype next_type(struct reader *reader) {
    struct checker *checker = reader->checker;
    unsigned tag = next_u8(reader);
    if (tag < ITEM_OBJECT)
        return tag;
    if (tag > ITEM_UNINITIALIZED)
        return fail(reader, VERDICT_UNREADABLE, "bad verification type");
    unsigned operand = next_u16(reader);
    if (tag == ITEM_OBJECT)
        return pool_tag(checker->file, operand) == CONSTANT_CLASS ? checker_class_at(checker, operand)
                                                                  : fail(reader, VERDICT_UNREADABLE, "bad class index");
    bool is_new = checker_is_instruction(checker, operand) && checker->method->code[operand] == OP_new;
    return is_new ? VTYPE_UNINITIALIZED + operand : fail(reader, VERDICT_MALFORMED, "bad offset for Uninitialized");
}

/* Returns the number of slots added. */
static unsigned add_slots(struct checker *checker, const struct slot_list **list, vtype type) {
    unsigned count = 1 + vtype_is_wide(type);
    struct slot_list *slots = ARENA_ARRAY(&checker->arena, struct slot_list, count);
    for (unsigned i = 0; i < count; i++) {
        slots[i] = (struct slot_list){i == 0 ? type : VTYPE_UPPER_HALF, *list};
        *list = &slots[i];
    }
    return count;
}

static void add_local(struct reader *reader, struct map_frame *frame, vtype type) {
    reader->uninitialized_this_count += type == VTYPE_UNINITIALIZED_THIS;
    frame->local_count += add_slots(reader->checker, &frame->locals, type);
}

static void read_locals(struct reader *reader, struct map_frame *frame, unsigned count) {
    for (; count > 0 && reader->checker->verdict == VERDICT_SOUND; count--)
        add_local(reader, frame, next_type(reader));
    if (frame->local_count > reader->checker->method->max_locals)
        fail(reader, VERDICT_MALFORMED, "bad type array size");
}

static void read_stack(struct reader *reader, struct map_frame *frame, unsigned count) {
    for (; count > 0 && reader->checker->verdict == VERDICT_SOUND; count--) {
        vtype type = next_type(reader);
        frame->this_is_uninitialized |= type == VTYPE_UNINITIALIZED_THIS;
        frame->stack_depth += add_slots(reader->checker, &frame->stack, type);
    }
    if (frame->stack_depth > reader->checker->method->max_stack)
        fail(reader, VERDICT_MALFORMED, "bad type array size");
}

static void chop_locals(struct reader *reader, struct map_frame *frame, unsigned count) {
    for (; count > 0 && frame->locals != NULL; frame->locals = frame->locals->below, frame->local_count--) {
        count -= frame->locals->type != VTYPE_UPPER_HALF;
        reader->uninitialized_this_count -= frame->locals->type == VTYPE_UNINITIALIZED_THIS;
    }
    if (count > 0)
        fail(reader, VERDICT_UNREADABLE, "bad chop");
}

/* Turns the previous frame into the next. As in HotSpot, `this` counts as uninitialised also when only the stack holds
 * it, and a frame that keeps or extends the locals keeps that flag. */
static void read_frame(struct reader *reader, struct map_frame *frame) {
    unsigned kind = next_u8(reader);
    if (kind >= RESERVED && kind < SAME_ONE_ITEM_EXTENDED)
        fail(reader, VERDICT_UNREADABLE, "reserved frame type");
    frame->bci += 1 + (kind < RESERVED ? kind % SAME_ONE_ITEM : next_u16(reader));
    frame->stack = NULL;
    frame->stack_depth = 0;
    bool has_one_item = kind >= SAME_ONE_ITEM && kind <= SAME_ONE_ITEM_EXTENDED;
    if (kind == FULL) {
        *frame = (struct map_frame){.bci = frame->bci};
        reader->uninitialized_this_count = 0;
        read_locals(reader, frame, next_u16(reader));
        read_stack(reader, frame, next_u16(reader));
    } else if (has_one_item) {
        read_stack(reader, frame, 1);
    } else if (kind > SAME_EXTENDED) {
        read_locals(reader, frame, kind - SAME_EXTENDED);
    } else if (kind > SAME_ONE_ITEM_EXTENDED && kind < SAME_EXTENDED) {
        frame->this_is_uninitialized = false;
        chop_locals(reader, frame, SAME_EXTENDED - kind);
    }
    frame->this_is_uninitialized |= reader->uninitialized_this_count > 0;
}

static struct map_frame entry_frame(struct reader *reader) {
    struct checker *checker = reader->checker;
    const struct member_info *member = &checker->method->member;
    struct map_frame frame = {.bci = UINT32_MAX}; /* The first frame's offset is not counted from the bci after it. */
    if (!(member->access & ACC_STATIC)) {
        frame.this_is_uninitialized = strcmp(member->name->text, "<init>") == 0 && checker->file->super_class != 0;
        add_local(reader, &frame, frame.this_is_uninitialized ? VTYPE_UNINITIALIZED_THIS : checker->this_type);
    }
    for (const char *parameter = member->descriptor->text + 1; *parameter != ')';)
        add_local(reader, &frame, vtype_read(&parameter));
    return frame;
}

bool frames_read(struct checker *checker) {
    struct span table = checker->method->stack_map;
    struct reader reader = {checker};
    struct map_frame frame = entry_frame(&reader);
    frames_enter(checker, &frame, false);
    checker->frame_count = 0;
    if (table.length == 0)
        return true;
    reader.cursor = table.bytes;
    reader.end = table.bytes + table.length;
    unsigned count = next_u16(&reader);
    checker->frames = ARENA_ARRAY(&checker->arena, struct map_frame, count < table.length ? count : table.length);
    while (checker->frame_count < count && checker->verdict == VERDICT_SOUND) {
        read_frame(&reader, &frame);
        if (!checker_is_instruction(checker, frame.bci))
            return checker_reject(checker, "StackMapTable error: bad offset");
        checker->frames[checker->frame_count++] = frame;
    }
    return reader.cursor == reader.end ? checker->verdict == VERDICT_SOUND
                                       : fail(&reader, VERDICT_UNREADABLE, "wrong attribute size");
}
