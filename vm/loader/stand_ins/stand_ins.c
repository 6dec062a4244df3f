/* Recognising the bootstrap methods that have a stand-in. */
#include "vm/loader/stand_ins/stand_ins.h"

#include "vm/library/rows/generated.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/runtime/exceptions.h"

#define AS_ROW(id, ...) {__VA_ARGS__, link_##id},
static const struct {
    const char *class_name, *name, *descriptor;
    stand_in *link;
} stand_ins[] = {BOOTSTRAP_METHODS(AS_ROW)};

static stand_in *find_stand_in(const struct classfile *file, union constant handle) {
    if (handle.first != HANDLE_INVOKE_STATIC || file->tags[handle.second] != CONSTANT_METHODREF)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (strcmp(pool_member_name(file, handle.second)->text, stand_ins[i].name) == 0 &&
            strcmp(pool_text(file, file->constants[handle.second].first)->text, stand_ins[i].class_name) == 0 &&
            strcmp(pool_member_descriptor(file, handle.second)->text, stand_ins[i].descriptor) == 0)
            return stand_ins[i].link;
    return NULL;
}

unsigned site_take_argument(struct site_request *request, enum constant_tag tag) {
    if (request->argument_count == 0 || request->from->file->tags[*request->arguments] != tag)
        return 0;
    request->argument_count--;
    return *request->arguments++;
}

struct method *stand_in_link(struct thread *self, struct class *from, unsigned index) {
    const struct classfile *file = from->file;
    const struct bootstrap_info *bootstrap = &file->bootstraps[file->constants[index].first];
    stand_in *link = find_stand_in(file, file->constants[bootstrap->method_handle]);
    if (link == NULL)
        return NULL;
    struct site_request request = {.from = from,
                                   .name = pool_member_name(file, index),
                                   .arguments = bootstrap->arguments,
                                   .argument_count = bootstrap->argument_count};
    struct method *target = NULL;
    if (signature_load(self, from, pool_member_descriptor(file, index), &request.arena, &request.type))
        target = link(self, &request);
    arena_free(&request.arena);
    if (exception_is(self, EXC_LINKAGE))
        exception_take(self);
    return target;
}
