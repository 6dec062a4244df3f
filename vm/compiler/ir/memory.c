/* Two accesses are the same if their base, index, offset and width all are. They may overlap if their location is. */
#include "vm/compiler/ir/memory.h"

#include <string.h>

static struct node *unpinned_index(const struct node *access) {
    return access_index(access) == NULL ? NULL : node_unpinned(access_index(access));
}

bool memory_is_same(const struct node *a, const struct node *b) {
    return a->access.location == b->access.location && a->access.offset_bytes == b->access.offset_bytes &&
           a->access.type == b->access.type && node_unpinned(a->inputs[0]) == node_unpinned(b->inputs[0]) &&
           unpinned_index(a) == unpinned_index(b);
}

static bool is_new(const struct node *object) {
    return object->kind == NODE_new || object->kind == NODE_new_array;
}

static bool may_overlap(const struct node *a, const struct node *b) {
    if (a->access.location != b->access.location)
        return false;
    const struct node *a_base = node_unpinned(a->inputs[0]), *b_base = node_unpinned(b->inputs[0]);
    const struct node *a_index = unpinned_index(a), *b_index = unpinned_index(b);
    if (a_base != b_base && is_new(a_base) && is_new(b_base))
        return false;
    return a_index == NULL || b_index == NULL || a_index == b_index || a->access.type != b->access.type ||
           a_index->kind != NODE_constant || b_index->kind != NODE_constant;
}

/* The class of an array vouches for that of its elements, which are used with no cast. So an element that is known from
 * before the array was cast will not do: its fields could be read above that cast. Nor will one that was stored into an
 * array of unknown class, as the path where that throws cannot be told from the one where it does not. */
static bool is_vouched_for(const struct node *earlier, const struct node *load) {
    if (load->type != TYPE_REF || access_index(load) == NULL)
        return true;
    const struct node *cast = node_last_cast(load->inputs[0]);
    return (cast == NULL || cast == node_last_cast(earlier->inputs[0])) &&
           (earlier->kind == NODE_load || earlier->inputs[0]->is_exact);
}

struct node *memory_find(const struct known_memory *memory, const struct node *load) {
    for (const struct memory_entry *entry = memory->entries; entry < memory->entries + memory->count; entry++)
        if (memory_is_same(entry->access, load) && is_vouched_for(entry->access, load))
            return entry->value;
    return NULL;
}

void memory_note(struct known_memory *memory, const struct node *access, struct node *value) {
    if (access->kind == NODE_store) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < memory->count; i++)
            if (!may_overlap(memory->entries[i].access, access))
                memory->entries[kept++] = memory->entries[i];
        memory->count = kept;
    }
    if (access->access.flags & (ACCESS_VOLATILE | ACCESS_IN_PLACE | ACCESS_REFERENT))
        return;
    if (memory->count == KNOWN_MEMORY_ENTRIES)
        memmove(memory->entries, memory->entries + 1, --memory->count * sizeof *memory->entries);
    memory->entries[memory->count++] = (struct memory_entry){access, value};
}

void memory_clobber(struct known_memory *memory) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++)
        if (memory->entries[i].access->access.flags & ACCESS_FINAL)
            memory->entries[kept++] = memory->entries[i];
    memory->count = kept;
}

/* An entry that both have comes from a block that dominates both, as does its value. */
void memory_meet(struct known_memory *memory, const struct known_memory *other) {
    uint32_t kept = 0;
    for (uint32_t i = 0, from = 0; i < memory->count; i++)
        for (uint32_t j = from; j < other->count; j++)
            if (other->entries[j].access == memory->entries[i].access) {
                memory->entries[kept++] = memory->entries[i];
                from = j + 1;
                break;
            }
    memory->count = kept;
}
