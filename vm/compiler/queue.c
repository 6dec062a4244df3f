/* The compile thread starts at the first request, so a short program never pays for it or for the code cache. It is
 * attached to the heap but is no Java thread: it loads no classes and runs no Java code. */
#include "vm/compiler/queue.h"

#include "vm/code/cache.h"
#include "vm/compiler/runtime/records.h"
#include "vm/compiler/x86/stubs.h"
#include "vm/heap/heap.h"
#include "vm/heap/roots.h"
#include "vm/heap/sizing.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/interp/tiers.h"
#include "vm/thread/safepoint.h"

#include <string.h>
#include <sys/param.h>

enum { STACK_BYTES = 8 << 20 };
/* A method whose code has been retired this often is compiled without speculation. */
enum { CAUTIOUS_RETIREMENTS = 7 };

struct request {
    struct method *method;
    uint32_t loop_insn;
    uint32_t heat;      /* how often it has been asked for */
    narrow_ref *holder; /* a root that keeps the method's class loaded meanwhile, or NULL if it needs none */
};

/* Under the records' lock. A request stays in the queue until its compilation has ended. */
static VECTOR(struct request) queue;
static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER, has_finished = PTHREAD_COND_INITIALIZER;
static enum { THREAD_UNSTARTED, THREAD_STARTED, THREAD_REFUSED } thread_state;

static struct request *find(const struct method *method, uint32_t loop_insn) {
    for (struct request *request = queue.items; request < queue.items + queue.count; request++)
        if (request->method == method && request->loop_insn == loop_insn)
            return request;
    return NULL;
}

static struct request await_hottest(void) {
    pthread_mutex_lock(&records_lock);
    while (queue.count == 0)
        pthread_cond_wait(&has_work, &records_lock);
    struct request hottest = queue.items[0];
    for (size_t i = 1; i < queue.count; i++)
        if (queue.items[i].heat > hottest.heat)
            hottest = queue.items[i];
    pthread_mutex_unlock(&records_lock);
    return hottest;
}

/* The method stays with the interpreter, which stops profiling it. */
static void abandon(struct method *method) {
    pthread_mutex_lock(&records_lock);
    record_of(method)->is_abandoned = true;
    pthread_mutex_unlock(&records_lock);
    tiers_stop_profiling(method);
}

static void note_failure(const struct compilation *compilation) {
    static bool has_warned;
    print_compilation(compilation->id, compilation->method, compilation->loop_insn,
                      "   COMPILE SKIPPED: ", compilation->failure);
    if (compilation->failure == CODE_CACHE_IS_FULL && !has_warned) {
        warning("the code cache is full, so more methods stay interpreted; raise -XX:ReservedCodeCacheSize");
        has_warned = true;
    }
    if (compilation->failure != ASSUMPTION_HAS_FAILED)
        abandon(compilation->method);
}

static void compile(struct thread *self, const struct request *request) {
    static uint32_t count;
    struct compilation compilation = {
        .thread = self, .method = request->method, .id = ++count, .loop_insn = request->loop_insn};
    pthread_mutex_lock(&records_lock);
    compilation.is_cautious = record_of(request->method)->retirement_count >= CAUTIOUS_RETIREMENTS;
    pthread_mutex_unlock(&records_lock);
    if (count < compiler_options.first_compilation || count >= compiler_options.last_compilation) {
        abandon(request->method);
        return;
    }
    print_compilation(count, request->method, request->loop_insn, "", "");
    if (!compilation_run(&compilation))
        note_failure(&compilation);
}

static void finish(struct thread *self, const struct request *done) {
    thread_leave_safe(self);
    pthread_mutex_lock(&records_lock);
    struct request *request = find(done->method, done->loop_insn);
    memmove(request, request + 1, (queue.items + --queue.count - request) * sizeof *request);
    pthread_cond_broadcast(&has_finished);
    pthread_mutex_unlock(&records_lock);
    if (done->holder != NULL)
        root_free(done->holder);
    sweep_code(self, false);
    thread_enter_safe(self);
}

static void run(struct thread *self) {
    pthread_setname_np(pthread_self(), "Compiler");
    compiler_totals_note_thread();
    heap_attach(self);
    thread_enter_safe(self);
    for (;;) {
        struct request request = await_hottest();
        compile(self, &request);
        finish(self, &request);
    }
}

static bool start_thread(void) {
    enum { NEAR_BYTES = 1 << 30 };    /* A larger cache could not all be within reach of the library. */
    enum { SHARE_OF_ADDRESSES = 16 }; /* of what the heap may have under `ulimit -v` */
    size_t most_bytes = MIN(NEAR_BYTES, sizing_address_space_share_bytes() / SHARE_OF_ADDRESSES);
    int error = code_cache_reserve(MIN(compiler_options.code_cache_bytes, most_bytes));
    struct thread *thread = error == 0 ? thread_new(STACK_BYTES) : NULL;
    if (thread != NULL && thread_start(thread, run)) {
        null_faults_install();
        return true;
    }
    if (error != 0)
        warning("the system refuses executable memory (%s), so the program is only interpreted", strerror(error));
    else
        warning("the system refuses a thread for the compiler, so the program is only interpreted");
    if (thread != NULL)
        thread_discard(thread);
    return false;
}

/* False if there will be no such code. */
static bool enqueue(struct method *method, uint32_t loop_insn) {
    if (thread_state == THREAD_UNSTARTED)
        thread_state = start_thread() ? THREAD_STARTED : THREAD_REFUSED;
    const struct method_record *record = record_of(method);
    if (thread_state == THREAD_REFUSED || record->is_abandoned || !method_may_be_compiled(method))
        return false;
    struct request *request = find(method, loop_insn);
    if (request != NULL) {
        request->heat++;
    } else if ((loop_insn == NO_LOOP ? record->code : record_loop_code(record, loop_insn)) == NULL) {
        narrow_ref *holder = method->holder->is_unloadable ? root_new(ROOT_STRONG, class_mirror(method->holder)) : NULL;
        VECTOR_PUSH(&queue, (struct request){method, loop_insn, record->retirement_count != 0, holder});
        pthread_cond_signal(&has_work);
    }
    return true;
}

void queue_request(struct thread *self, struct method *method, uint32_t loop_insn) {
    pthread_mutex_lock(&records_lock);
    bool is_accepted = enqueue(method, loop_insn);
    pthread_mutex_unlock(&records_lock);
    if (!is_accepted)
        abandon(method);
    if (compiler_options.compiles_in_background)
        return;
    thread_enter_safe(self);
    pthread_mutex_lock(&records_lock);
    while (find(method, loop_insn) != NULL)
        pthread_cond_wait(&has_finished, &records_lock);
    pthread_mutex_unlock(&records_lock);
    thread_leave_safe(self);
}
