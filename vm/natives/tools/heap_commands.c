/* The commands about the heap. */
#include "vm/base/flags.h"
#include "vm/base/text.h"
#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/instruments/dump.h"
#include "vm/instruments/gzip.h"
#include "vm/instruments/heap_summary.h"
#include "vm/instruments/histogram.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/tools/commands.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

static void collect(struct thread *self, __attribute__((unused)) const struct invocation *invocation) {
    heap_collect(self, "Diagnostic Command");
}

static void describe_heap(__attribute__((unused)) struct thread *self, const struct invocation *invocation) {
    heap_summary_print(invocation->out);
}

static void print_histogram(struct thread *self, const struct invocation *invocation) {
    bool counts_dead = invocation_is_on(invocation, "-all");
    if (!counts_dead)
        heap_collect(self, "Heap Inspection Initiated GC");
    heap_print_histogram(self, counts_dead, invocation->out);
}

static void dump_heap(struct thread *self, const struct invocation *invocation) {
    uint64_t level;
    if (!size_parse(invocation_text(invocation, "-gz", "0"), &level) || level > GZIP_LEVEL_MAX) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "-gz must be between 1 and %d", GZIP_LEVEL_MAX);
        return;
    }
    SCOPED_FREE char *path = text_with_process_id(invocation_text(invocation, "filename", NULL));
    struct dump_request request = {.path = path,
                                   .live_only = !invocation_is_on(invocation, "-all"),
                                   .replaces_file = invocation_is_on(invocation, "-overwrite"),
                                   .gzip_level = (unsigned)level};
    heap_dump_write(self, &request, invocation->out);
}

static void run_finalizers(struct thread *self, __attribute__((unused)) const struct invocation *invocation) {
    call_method(self, known.finalizer_run_all_method, NULL);
}

static void describe_finalizers(struct thread *self, const struct invocation *invocation) {
    if (class_require_known(self, &known.finalizer_histogram_class) == NULL)
        return;
    struct object *entries = ref_decode(call_method(self, known.finalizer_histogram_take_method, NULL).ref);
    if (entries == NULL)
        return;
    fputs(array_length(entries) == 0 ? "No instances waiting for finalization found\n"
                                     : "Unreachable instances waiting for finalization\n#instances  class name\n"
                                       "-----------------------\n",
          invocation->out);
    for (uint32_t i = 0; i < array_length(entries); i++) {
        struct object *entry = array_load_ref(&self->mutator, entries, i);
        SCOPED_FREE char *name =
            string_to_utf8(&self->mutator, field_load_ref(&self->mutator, entry, known.finalizer_tally_name_offset));
        fprintf(invocation->out, "%10d  %s\n", FIELD_AT(int32_t, entry, known.finalizer_tally_count_offset), name);
    }
}

#define ALL_PARAMETER \
    { "-all", "Include unreachable objects, and do not collect first.", VALUE_IS_SWITCH }
#define PARALLEL_PARAMETER \
    { "-parallel", "Has no effect: one thread does the work.", VALUE_IS_WHOLE }

const struct command heap_commands[] = {
    {.name = "GC.run", .description = "Collect the whole heap.", .impact = "High", .run = collect},
    {.name = "GC.heap_info", .description = "Describe the heap's spaces.", .impact = "Low", .run = describe_heap},
    {.name = "GC.class_histogram",
     .description = "Count the objects of each class.",
     .impact = "High",
     .parameters = {ALL_PARAMETER, PARALLEL_PARAMETER},
     .run = print_histogram},
    {.name = "GC.heap_dump",
     .description = "Write the heap to a file, in the HPROF format.",
     .impact = "High",
     .controls = true,
     .parameters = {{"filename", "The file, from the VM's working folder; %p is the process's number.", VALUE_IS_TEXT,
                     MANDATORY},
                    ALL_PARAMETER,
                    {"-gz", "Compress it with gzip, from 1 (fastest) to 9.", VALUE_IS_WHOLE},
                    {"-overwrite", "Replace a file that exists.", VALUE_IS_SWITCH},
                    PARALLEL_PARAMETER},
     .run = dump_heap},
    {.name = "GC.run_finalization",
     .description = "Run the finalizers that are waiting.",
     .impact = "Medium",
     .run = run_finalizers},
    {.name = "GC.finalizer_info",
     .description = "Count the objects that wait for their finalizer.",
     .impact = "Medium",
     .run = describe_finalizers},
    {NULL},
};
