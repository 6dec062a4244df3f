#include "common/sizer.h"

static const struct policy *policy;

static size_t ask(struct sizer *sizer) {
    struct sizing_input *input = &sizer->input;
    size_t answer_bytes = policy->capacity_bytes(input);
    input->oversized_count = answer_bytes < input->capacity_bytes ? input->oversized_count + 1 : 0;
    answer_bytes = MIN(MAX(answer_bytes, MAX(input->used_bytes, input->min_bytes)), input->max_bytes);
    return MIN(align_up(answer_bytes, PAGE_BYTES), input->max_bytes);
}

size_t sizer_initialize(struct sizer *sizer, size_t min_bytes, size_t max_bytes) {
    if (policy == NULL)
        policy = policy_choose(&sizing_policies, gc_host->refuse);
    *sizer = (struct sizer){{.capacity_bytes = min_bytes, .min_bytes = min_bytes, .max_bytes = max_bytes}};
    size_t capacity_bytes = ask(sizer);
    sizer->input.oversized_count = 0;
    return capacity_bytes;
}

void sizer_check_young(size_t new_bytes, size_t max_new_bytes, size_t young_bytes) {
    if (max_new_bytes != 0 && new_bytes > max_new_bytes)
        gc_host->refuse("-XX:NewSize (%zu bytes) is above -XX:MaxNewSize (%zu bytes)", new_bytes, max_new_bytes);
    if (young_bytes >= gc_host->max_bytes)
        gc_host->refuse("a young generation of %zu bytes leaves no old one in a heap of %zu; lower -Xmn or raise -Xmx",
                        young_bytes, gc_host->max_bytes);
}

void sizer_begin(struct sizer *sizer) {
    sizer->start_ns = gc_host->now_ns();
    uint64_t mutator_ns = sizer->start_ns - MIN(gc_host->total_pause_ns(), sizer->start_ns);
    sizer->input.mutator_ns = mutator_ns - MIN(sizer->mutator_then_ns, mutator_ns);
    sizer->mutator_then_ns = mutator_ns;
}

size_t sizer_decide(struct sizer *sizer, size_t used_bytes, size_t capacity_bytes) {
    sizer->input.used_bytes = used_bytes;
    sizer->input.capacity_bytes = capacity_bytes;
    sizer->input.pause_ns = gc_host->now_ns() - sizer->start_ns;
    return ask(sizer);
}

size_t sizer_demand_bytes(struct sizer *sizer, size_t used_bytes, size_t needed_bytes) {
    sizer->input.was_asked_for = needed_bytes == 0;
    return used_bytes + needed_bytes <= sizer->input.max_bytes ? used_bytes + needed_bytes : used_bytes;
}
