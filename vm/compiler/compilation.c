/* The steps of one compilation, in order. */
#include "vm/compiler/compilation.h"

#include "vm/code/cache.h"
#include "vm/compiler/build/builder.h"
#include "vm/compiler/passes/passes.h"
#include "vm/compiler/x86/emitter.h"
#include "vm/heap/access.h"
#include "vm/heap/roots.h"
#include "vm/thread/safepoint.h"

#include <stdio.h>

enum { ESCAPE_ROUNDS = 4 };

const char CODE_CACHE_IS_FULL[] = "the code cache is full", ASSUMPTION_HAS_FAILED[] = "an assumption no longer holds";

/* The thread also rests here during a pause, whose workers may need its core. */
static void finish_pass(struct compilation *compilation, const char *name) {
    if (compiler_options.verifies_ir && compilation->failure == NULL)
        graph_check(&compilation->graph, name);
    world_await_resume();
}

#define RUN_PASS(compilation, pass) (pass(compilation), finish_pass(compilation, #pass))

static void optimize(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    graph_find_loops(graph);
    finish_pass(compilation, "building");
    RUN_PASS(compilation, simplify);
    for (int round = 0; compiler_removes_objects() && round < ESCAPE_ROUNDS && replace_scalars(compilation); round++) {
        finish_pass(compilation, "replace_scalars");
        RUN_PASS(compilation, simplify);
    }
    while (graph->loops.count != 0 && unroll_constant_loops(compilation)) {
        finish_pass(compilation, "unroll_constant_loops");
        RUN_PASS(compilation, simplify);
    }
    if (graph->loops.count != 0) {
        if (compiler_options.hoists)
            RUN_PASS(compilation, hoist_invariants);
        if (compiler_options.eliminates_range_checks)
            RUN_PASS(compilation, eliminate_range_checks);
        RUN_PASS(compilation, simplify);
    }
    RUN_PASS(compilation, reduce_divisions);
    RUN_PASS(compilation, eliminate_dead_code);
    if (compiler_options.selects)
        RUN_PASS(compilation, convert_branches);
    if (graph->loops.count != 0) {
        graph_find_loops(graph); /* Blocks may have gone. */
        if (compiler_options.unswitches && unswitch_loops(compilation))
            RUN_PASS(compilation, eliminate_dead_code);
        RUN_PASS(compilation, add_main_loops);
        RUN_PASS(compilation, share_addresses);
        RUN_PASS(compilation, eliminate_dead_code);
    }
    if (compilation->has_volatile_stores)
        RUN_PASS(compilation, drop_fences);
    if (heap_barriers.skipped_when_fresh != 0)
        RUN_PASS(compilation, find_fresh_stores);
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block)
            compilation->node_count++;
}

static void print_code(const struct compilation *compilation, const struct compiled_code *code,
                       uint32_t instruction_bytes) {
    printf("Compiled method %u: %s::%s%s\n", code->id, compilation->method->holder->external_name,
           compilation->method->name->text, compilation->method->descriptor->text);
    graph_print(&compilation->graph);
    const struct site *site = code->code.sites, *end = site + code->code.site_count;
    for (uint32_t offset_bytes = 0; offset_bytes < instruction_bytes;) {
        offset_bytes += disassemble(code->code.start + offset_bytes, instruction_bytes - offset_bytes);
        for (; site < end && site->offset_bytes < offset_bytes; site++) {
            const struct method *method = code->code.scopes[site->scope].method;
            printf("%20s; %s::%s @ %u\n", "", method->holder->external_name, method->name->text, site->bci);
        }
    }
    fflush(stdout);
}

static void install(struct compilation *compilation, struct emitter *emitter) {
    uint32_t size_bytes = assembler_offset(&emitter->assembler);
    thread_leave_safe(compilation->thread);
    struct compiled_code *code = install_prepare(compilation, &emitter->tables, size_bytes);
    if (code != NULL) {
        assembler_finish(&emitter->assembler, code->code.start);
        code_cache_write(code->code.start, emitter->assembler.bytes.items, size_bytes);
        if (command_applies(COMMAND_PRINT, compilation->method))
            print_code(compilation, code, emitter->instruction_bytes);
        install_publish(compilation, code);
    }
    thread_enter_safe(compilation->thread);
}

static void generate(struct compilation *compilation) {
    struct allocation allocation = {0};
    allocate(compilation, &allocation);
    thread_leave_safe(compilation->thread);
    bool has_roots = weaken_constants(compilation);
    thread_enter_safe(compilation->thread);
    struct emitter emitter = {.compilation = compilation, .allocation = &allocation};
    if (has_roots && emit_code(&emitter))
        install(compilation, &emitter);
    emitter_free(&emitter);
    VECTOR_FREE(&allocation.values);
}

/* Installed code has taken over the roots. */
static void release(struct compilation *compilation) {
    thread_leave_safe(compilation->thread);
    for (size_t i = 0; i < compilation->graph.objects.count; i++)
        if (compilation->graph.objects.items[i]->owns_root)
            root_free(compilation->graph.objects.items[i]->root);
    release_keeper(&compilation->thread->mutator, compilation->method->holder, compilation->keeper);
    thread_enter_safe(compilation->thread);
    VECTOR_FREE(&compilation->scopes);
    VECTOR_FREE(&compilation->assumptions);
    graph_free(&compilation->graph);
}

bool compilation_run(struct compilation *compilation) {
    compilation->random_state = compiler_options.stress_seed + compilation->id;
    if (graph_build(compilation))
        optimize(compilation);
    if (compilation->failure == NULL)
        generate(compilation);
    release(compilation);
    return compilation->failure == NULL;
}
