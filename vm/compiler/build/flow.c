/* Running a method's blocks in order, with their loops; and the two ways into compiled code. */
#include "vm/compiler/build/builder.h"

#include "vm/code/frames.h"
#include "vm/compiler/x86/machine.h"

#include <string.h>

enum { MAX_NODES = 60000, MAX_PATHS_APART = 8 };
/* The interpreter's frame has these beyond the translation's: its own scratch slots, and the next frame's header. */
enum { INTERPRETER_EXTRA_SLOTS = 2 * FRAME_HEADER_SLOTS };
static const float UNPROFILED_TURNS = 8, MAX_TURNS = 1000, MAX_FREQUENCY = 1e12F;

struct source *source_of(struct compilation *compilation, struct method *method) {
    struct source *source = map_get(&compilation->sources, method);
    if (source == NULL && (source = source_new(method, false)) != NULL)
        map_put(&compilation->sources, method, source);
    return source;
}

static const struct block *block_numbered(const struct builder *builder, uint32_t number) {
    return &builder->source->translation.blocks.items[number];
}

static size_t place_of(const struct builder *builder, uint32_t level, uint32_t block) {
    return (size_t)level * builder->source->translation.blocks.count + block;
}

/* Leaving an entered loop, or starting its next turn, leaves the copy that finishes its first. */
static uint32_t level_at(const struct builder *builder, uint32_t block) {
    uint32_t level = 0;
    while (level < builder->level && builder->entered_loops[level]->header != block &&
           source_loop_contains(builder->source, builder->entered_loops[level], block))
        level++;
    return level;
}

static void close_loop(struct builder *builder, const struct open_loop *loop, const struct path *path) {
    block_add_jump(builder->graph, path->block, loop->header);
    for (uint32_t slot = 0; slot < builder->source->slot_count; slot++) {
        struct node *phi = loop->phis[slot];
        if (phi == NULL)
            continue;
        if ((phi->input_count & (phi->input_count - 1)) == 0) { /* Its array doubles when it is full. */
            struct node **inputs = GRAPH_ARRAY(builder->graph, struct node *, 2 * phi->input_count);
            phi->inputs = memcpy(inputs, phi->inputs, phi->input_count * sizeof *inputs);
        }
        phi->inputs[phi->input_count++] = path->slots[slot];
    }
}

void flow_to_block(struct builder *builder, struct path *path, uint32_t block) {
    if (!path_is_live(path))
        return;
    size_t place = place_of(builder, level_at(builder, block), block);
    path->value = NULL;
    if (builder->open_loops[place] != NULL)
        close_loop(builder, builder->open_loops[place], path);
    else
        path_push(&builder->waiting[place], path);
}

/* How many turns the loop makes for each time that it is entered, from any count that the profile has of its header. */
static float expected_turns(const struct builder *builder, const struct block *header, uint32_t entry_count) {
    const struct profile *profile = builder->source->profile;
    const struct insn *first = &builder->source->translation.insns.items[header->first],
                      *last = first + header->count - 1;
    float turns = 0;
    if (profile != NULL && first->kind == INSN_loop_head)
        turns = (float)profile->counters[first->counters];
    else if (profile != NULL && last->kind == INSN_branch)
        turns = (float)profile->counters[last->counters] + (float)profile->counters[last->counters + 1];
    if (turns == 0)
        return UNPROFILED_TURNS;
    builder->path->count = (uint32_t)fminf(turns, (float)INT32_MAX);
    return fminf(fmaxf(turns / fmaxf((float)entry_count, 1), 1), MAX_TURNS);
}

/* Every slot that the loop may write gets a phi, which is dropped later if it turns out to have one value. */
static void open_loop(struct builder *builder, uint32_t number, const uint32_t *live) {
    const struct block *block = block_numbered(builder, number);
    struct path *path = builder->path;
    struct node entry = NODE(loop_entry, TYPE_VOID), jump = NODE(jump, TYPE_VOID), poll = NODE(poll, TYPE_VOID);
    if (may_speculate(builder, HISTORY_HOISTED))
        entry.state = state_before(builder);
    entry.event = has_seen(builder, HISTORY_GUESSED) ? HISTORY_GUESSED : 0;
    add_effect(builder, entry);
    block_end(builder->graph, path->block, &jump, 1);
    path->block = path->block->successors[0];
    path->block->frequency = fminf(path->block->frequency * expected_turns(builder, block, path->count), MAX_FREQUENCY);
    memory_clobber(&path->memory);
    if (builder->method->name->text[0] == '<') /* It may set final fields in the loop. */
        path->memory.count = 0;

    struct open_loop *loop = GRAPH_ARRAY(builder->graph, struct open_loop, 1);
    *loop = (struct open_loop){path->block, GRAPH_ARRAY(builder->graph, struct node *, builder->source->slot_count)};
    builder->open_loops[place_of(builder, builder->level, number)] = loop;
    for (uint32_t slot = 0; slot < builder->source->slot_count; slot++) {
        if (!slot_set_has(live, slot)) {
            path->slots[slot] = NULL;
        } else if (slot_set_has(builder->source->loops[number]->written, slot)) {
            struct node *phi = loop->phis[slot] = phi_new(builder->graph, path->block, path->slots[slot]->type, 1);
            phi->inputs[phi->input_count++] = path->slots[slot];
            path->slots[slot] = phi;
        }
    }
    builder->before = NULL;
    poll.action = ACTION_POLL;
    poll.state = state_before(builder);
    add_effect(builder, poll);
}

static bool is_decided(struct builder *builder, struct path *path) {
    builder->path = path;
    struct condition condition = {builder->insn->relation, input_of(builder, 0), input_of(builder, 1)};
    return condition_folded(condition) != TRUTH_UNKNOWN;
}

/* Merges the paths that would each make the instruction's nodes again. */
static struct path *merge_before_insn(struct builder *builder, struct path *paths) {
    enum insn_kind kind = builder->insn->kind;
    bool makes_nothing = kind == INSN_jump || kind == INSN_move || (kind == INSN_return && builder->caller != NULL);
    struct path *apart = NULL, *together = NULL;
    unsigned apart_count = 0;
    for (struct path *path = paths, *next; path != NULL; path = next) {
        next = path->next;
        bool runs_apart =
            apart_count < MAX_PATHS_APART && (makes_nothing || (kind == INSN_branch && is_decided(builder, path)));
        apart_count += runs_apart;
        path_push(runs_apart ? &apart : &together, path);
    }
    uint32_t position = (uint32_t)(builder->insn - builder->source->translation.insns.items);
    path_push(&apart, paths_merge(builder, together, live_before(&builder->source->live, position)));
    return apart;
}

static void build_block(struct builder *builder, uint32_t number, struct path *paths) {
    const struct block *block = block_numbered(builder, number);
    const struct source_loop *loop = builder->source->loops[number];
    const struct insn *insns = builder->source->translation.insns.items;
    /* `enter_handler` has already put the exception in its slot. */
    const struct insn *first = &insns[block->first] + (insns[block->first].kind == INSN_catch);
    if (loop != NULL && loop->header == number) {
        builder->insn = first;
        builder->before = NULL;
        const uint32_t *live = live_before(&builder->source->live, (uint32_t)(first - insns));
        builder->path = paths = paths_merge(builder, paths, live);
        open_loop(builder, number, live);
    }
    for (builder->insn = first; paths != NULL; builder->insn++) {
        if (paths->next != NULL)
            paths = merge_before_insn(builder, paths);
        builder->survivors = NULL;
        for (struct path *next; paths != NULL; paths = next) {
            next = paths->next;
            builder->path = paths;
            builder->before = NULL;
            build_insn(builder);
        }
        paths = builder->survivors;
        if (builder->graph->node_count > MAX_NODES)
            builder->compilation->failure = "it is too large";
        if (builder->compilation->failure != NULL)
            return;
    }
}

static void build_from(struct builder *builder, struct path *path, uint32_t first_block) {
    struct compilation *compilation = builder->compilation;
    const struct source *source = builder->source;
    size_t place_count = place_of(builder, builder->level + 1, 0);
    builder->waiting = GRAPH_ARRAY(builder->graph, struct path *, place_count);
    builder->open_loops = GRAPH_ARRAY(builder->graph, struct open_loop *, place_count);
    builder->interpreted_slot_count += source->slot_count + INTERPRETER_EXTRA_SLOTS;
    if (builder->interpreted_slot_count > compilation->interpreted_slot_count)
        compilation->interpreted_slot_count = builder->interpreted_slot_count;
    compilation->bytecode_bytes += builder->method->info->code_length;
    path_push(&builder->waiting[place_of(builder, builder->level, first_block)], path);
    do {
        for (uint32_t i = 0; i < source->order_count && compilation->failure == NULL; i++) {
            struct path *paths = builder->waiting[place_of(builder, builder->level, source->order[i])];
            if (paths != NULL)
                build_block(builder, source->order[i], paths);
        }
    } while (builder->level-- != 0);
}

void build_body(struct builder *builder, struct path *path, struct node *const *arguments) {
    path->slots = GRAPH_ARRAY(builder->graph, struct node *, builder->source->slot_count);
    memcpy(path->slots, arguments, builder->method->argument_count * sizeof *arguments);
    path->count = builder->source->profile == NULL ? 0 : builder->source->profile->call_count;
    build_from(builder, path, 0);
}

static struct node *add_parameter(struct builder *builder, uint32_t slot, enum type type) {
    struct node parameter = NODE(parameter, type);
    parameter.slot = slot;
    parameter.is_in_register = builder->compilation->loop_insn == NO_LOOP && slot < ARGUMENT_REGISTER_COUNT;
    if (!parameter.is_in_register)
        builder->graph->parameter_slots = slot + 1;
    return add_effect(builder, parameter);
}

/* Floats and doubles arrive in registers as their bits. They are converted once all the registers have been named. */
static void add_arguments(struct builder *builder, struct node **arguments) {
    const struct method *method = builder->method;
    for (uint32_t slot = 0; slot < method->argument_count; slot++) {
        enum type type = type_on_stack(method->argument_types[slot]);
        bool is_bits = type_is_floating(type) && slot < ARGUMENT_REGISTER_COUNT;
        arguments[slot] = add_parameter(builder, slot, !is_bits ? type : type == TYPE_FLOAT ? TYPE_INT : TYPE_LONG);
    }
    for (uint32_t slot = 0; slot < method->argument_count; slot++) {
        struct node same_bits = NODE(function, type_on_stack(method->argument_types[slot]), arguments[slot]);
        same_bits.function = FUNCTION_SAME_BITS;
        if (same_bits.type != arguments[slot]->type)
            arguments[slot] = add_value(builder, same_bits);
    }
}

/* The verifier lets any object pass as an interface, so nothing is known of an interface's receiver. */
static void note_receiver(const struct method *method, struct node *receiver) {
    receiver->is_nonnull = true;
    if (!class_is_interface(method->holder)) {
        receiver->bound = method->holder;
        receiver->is_exact = method->holder->access & ACC_FINAL;
    }
}

static void enter_at_start(struct builder *builder) {
    const struct method *method = builder->method;
    struct node *arguments[method->argument_count + 1];
    add_arguments(builder, arguments);
    if (!(method->access & ACC_STATIC))
        note_receiver(method, arguments[0]);
    note_parameter_types(arguments, method);
    build_body(builder, builder->path, arguments);
}

/* On-stack replacement: the interpreter's frame becomes the compiled one, and its live slots are the parameters. */
static void enter_at_loop(struct builder *builder, uint32_t insn) {
    struct source *source = builder->source;
    uint32_t block = 0;
    while (block_numbered(builder, block)->first != insn)
        block++;
    struct path *path = builder->path;
    path->slots = GRAPH_ARRAY(builder->graph, struct node *, source->slot_count);
    for (uint32_t slot = 0; slot < source->slot_count; slot++)
        if (slot_set_has(live_before(&source->live, insn), slot))
            path->slots[slot] = add_parameter(builder, slot, source_slot_type(source, block, slot));

    struct source_loop *innermost = source->loops[block];
    if (innermost != NULL && innermost->header == block)
        innermost = innermost->outer;
    for (const struct source_loop *loop = innermost; loop != NULL; loop = loop->outer)
        builder->level++;
    builder->entered_loops = GRAPH_ARRAY(builder->graph, struct source_loop *, builder->level);
    for (uint32_t level = builder->level; level-- > 0; innermost = innermost->outer)
        builder->entered_loops[level] = innermost;
    build_from(builder, path, block);
}

bool graph_build(struct compilation *compilation) {
    struct method *method = compilation->method;
    /* A frame that began in the interpreter, or would have but for -Xcomp, goes on holding what its locals held. */
    bool keeps_locals = compilation->loop_insn != NO_LOOP || !compiler_options.interprets_first;
    struct source *source = source_new(method, keeps_locals);
    if (source == NULL) {
        compilation->failure = "it is too large, or has a loop with two entries";
        return false;
    }
    struct graph *graph = &compilation->graph;
    struct builder builder = {.compilation = compilation, .graph = graph, .method = method, .source = source};
    builder.is_scoped = method_has_hint(method, HINT_SCOPED);
    builder.path = GRAPH_ARRAY(graph, struct path, 1);
    builder.path->block = block_new(graph, NULL, 1);
    VECTOR_PUSH(&compilation->scopes, (struct scope){.method = method});
    if (compilation->loop_insn == NO_LOOP)
        enter_at_start(&builder);
    else
        enter_at_loop(&builder, compilation->loop_insn);

    source_free(source);
    MAP_FOR_EACH (entry, &compilation->sources)
        source_free(entry->value);
    map_free(&compilation->sources);
    return compilation->failure == NULL;
}
