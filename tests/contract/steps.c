/* Making random programs, and printing them. */
#include "tests/contract/steps.h"

#define AS_ROW(name, weight, text) {weight, text},
static const struct {
    unsigned weight;
    const char *text;
} operations[] = {OPERATIONS(AS_ROW)};

static uint32_t below(uint64_t *random, uint32_t limit) {
    return (uint32_t)(random_next(random) % limit);
}

static enum operation pick_operation(uint64_t *random) {
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        total += operations[i].weight;
    enum operation operation = 0;
    for (unsigned left = below(random, total); left >= operations[operation].weight; operation++)
        left -= operations[operation].weight;
    return operation;
}

/* Mostly small, with some that span cards, and a few that any collector would call large. */
static uint32_t pick_length(uint64_t *random) {
    uint32_t dice = below(random, 1000);
    return below(random, dice < 800 ? 12 : dice < 970 ? 300 : dice < 996 ? 5000 : 150000);
}

static struct program_step pick_step(uint64_t *random, unsigned thread_count) {
    static const uint8_t shapes[] = {SHAPE_EMPTY, SHAPE_LEAF,  SHAPE_PAIR, SHAPE_PAIR, SHAPE_PAIR, SHAPE_PAIR,
                                     SHAPE_WIDE,  SHAPE_BYTES, SHAPE_INTS, SHAPE_REFS, SHAPE_REFS, SHAPE_REFS};
    struct program_step step = {.operation = pick_operation(random)};
    step.thread = below(random, thread_count);
    step.a = below(random, REGISTERS);
    step.b = below(random, REGISTERS);
    step.shape = shapes[below(random, COUNT_OF(shapes))];
    step.n = pick_length(random);
    step.m = pick_length(random);
    if (step.operation == STEP_stash || step.operation == STEP_fetch)
        step.n = below(random, ATTIC_SLOTS);
    if (step.operation == STEP_refer)
        step.shape = SHAPE_SOFT + below(random, 3);
    if (step.operation == STEP_grow || step.operation == STEP_churn || step.operation == STEP_linger)
        step.n = 1 + below(random, 400);
    if (step.operation >= STEP_set_global && step.operation <= STEP_get_weak)
        step.b %= TABLE_ROOTS;
    return step;
}

/* Odd seeds leave out System.gc(), so that the old generation fills and concurrent cycles get their turn. */
struct program program_generate(uint64_t seed, unsigned thread_count, size_t step_count) {
    struct program program = {.thread_count = thread_count};
    for (uint64_t random = seed; program.steps.count < step_count;) {
        struct program_step step = pick_step(&random, thread_count);
        if (step.operation != STEP_collect_fully || seed % 2 == 0)
            VECTOR_PUSH(&program.steps, step);
    }
    return program;
}

static void print_operand(FILE *out, const struct program_step *step, char letter) {
    if (letter == 's')
        fputs(shape_name(step->shape), out);
    else if (letter == 'a' || letter == 'b')
        fprintf(out, "r%u", letter == 'a' ? step->a : step->b);
    else if (letter != 'l')
        fprintf(out, "%u", letter == 'g' ? step->b : letter == 'n' ? step->n : step->m);
    else if (step->shape >= SHAPE_BYTES && step->shape <= SHAPE_REFS)
        fprintf(out, " of length %u", step->n);
}

void program_print(FILE *out, const struct program *program) {
    for (const struct program_step *step = program->steps.items; step < program->steps.items + program->steps.count;
         step++) {
        fputs("        ", out);
        if (program->thread_count > 1)
            fprintf(out, "thread %u: ", step->thread);
        for (const char *text = operations[step->operation].text; *text != 0; text++) {
            if (*text == '%')
                print_operand(out, step, *++text);
            else
                fputc(*text, out);
        }
        fputc('\n', out);
    }
}
