/* An old-style class loader may call `wait` on itself while it loads, which lets a second thread ask it for the same
 * name. That thread waits here for the first. The calls of `notifyAll` are those that HotSpot makes, which such loaders
 * expect. */
#include "vm/loader/loading/requests.h"

#include "vm/runtime/blocking.h"
#include "vm/runtime/monitor.h"

static bool is_held_up(const struct loader *loader, const struct thread *thread) {
    for (const struct load_request *request = loader->requests; request != NULL; request = request->next)
        if (request->thread == thread && request->is_waiting)
            return true;
    return false;
}

/* Another thread's request for the same name. A thread that is itself waiting here does not count, so that circular
 * classes end in their error and not in deadlock. */
static struct load_request *rival_of(const struct load_request *request) {
    for (struct load_request *other = request->loader->requests; other != NULL; other = other->next)
        if (other->name == request->name && !is_held_up(request->loader, other->thread))
            return other;
    return NULL;
}

bool load_request_begin(struct thread *self, struct load_request *request, struct loader *loader,
                        const struct symbol *name) {
    *request = (struct load_request){self, loader, name, .is_waiting = true, .next = loader->requests};
    loader->requests = request;
    struct handle lock = {loader->object};
    bool was_interrupted = false;
    for (struct load_request *rival; !exception_pending(self) && (rival = rival_of(request)) != NULL;) {
        /* Once for each rival, or two waiters would wake each other for ever. */
        if (!rival->is_awaited)
            monitor_notify(self, lock, true);
        rival->is_awaited = true;
        if (!monitor_wait(self, lock, 0) && exception_is(self, EXC_INTERRUPTED)) {
            exception_take(self);
            was_interrupted = true;
        }
    }
    request->is_waiting = false;
    if (was_interrupted)
        FIELD_AT(uint8_t, thread_java_object(self), known.thread_interrupted_offset) = true;
    return !exception_pending(self);
}

void load_request_end(struct load_request *request) {
    if (request->loader == NULL)
        return;
    struct load_request **link = &request->loader->requests;
    while (*link != request)
        link = &(*link)->next;
    *link = request->next;
    if (request->is_awaited)
        monitor_notify(request->thread, (struct handle){request->loader->object}, true);
}
