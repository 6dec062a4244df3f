/* Forking, and shrinking by delta debugging (Zeller and Hildebrandt): drop ever smaller runs of steps. */
#include "tests/contract/trial.h"

#include "vm/base/clock.h"
#include "vm/heap/options.h"
#include "vm/instruments/instruments.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_REFUSED = 1, EXIT_PASSED = 70, EXIT_SKIPPED = 71, SHRINK_S = 10, DEFAULT_HEAP_BYTES = 16 * MEGABYTE };

static void configure(unsigned traits) {
    if (heap_options.max_bytes == 0)
        heap_options.max_bytes = DEFAULT_HEAP_BYTES;
    if (heap_options.initial_bytes == 0)
        heap_options.initial_bytes = traits & SMALL_START ? heap_options.max_bytes / 4 : heap_options.max_bytes;
    heap_options.verify |= !(traits & WITHOUT_VERIFYING);
    heap_options.use_buffers &= !(traits & WITHOUT_BUFFERS);
    if (traits & WITH_STRESS)
        heap_options.stress_interval = STRESS_INTERVAL;
}

static enum verdict run_here(const struct trial *trial) {
    configure(trial->traits);
    struct thread *self = fake_start();
    if ((collector->never_collects && (trial->traits & (NEEDS_RECLAIMING | NEEDS_TRACING))) ||
        (collector->leaks_cycles && (trial->traits & NEEDS_TRACING)))
        return VERDICT_SKIPPED;
    if (trial->run != NULL)
        trial->run(self);
    else
        program_run(self, &trial->program);
    instruments_finish();
    return VERDICT_PASSED;
}

static _Noreturn void run_child(const struct trial *trial, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(output, STDERR_FILENO);
    alarm(trial->timeout_s);
    enum verdict verdict = run_here(trial);
    fflush(NULL);
    _exit(verdict == VERDICT_PASSED ? EXIT_PASSED : EXIT_SKIPPED);
}

static enum verdict judge(int status, unsigned timeout_s, FILE *output) {
    if (WIFEXITED(status))
        return WEXITSTATUS(status) == EXIT_PASSED    ? VERDICT_PASSED
               : WEXITSTATUS(status) == EXIT_SKIPPED ? VERDICT_SKIPPED
               : WEXITSTATUS(status) == EXIT_REFUSED ? VERDICT_REFUSED
                                                     : VERDICT_FAILED;
    if (WTERMSIG(status) == SIGALRM)
        fprintf(output, "broken rule: every call returns, but the run was still going after %u s\n", timeout_s);
    else if (WTERMSIG(status) != SIGABRT)
        fprintf(output, "the process crashed: %s\n", strsignal(WTERMSIG(status)));
    return VERDICT_FAILED;
}

enum verdict trial_run(const struct trial *trial, char **output) {
    if (trial->in_place)
        return run_here(trial);
    int ends[2];
    fflush(NULL);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        refuse("cannot start a process: %s", strerror(errno));
    if (child == 0)
        run_child(trial, ends[1]);
    close(ends[1]);
    free(*output);
    size_t length;
    FILE *text = open_memstream(output, &length);
    char block[4096];
    for (ssize_t count; (count = read(ends[0], block, sizeof block)) > 0;)
        fwrite(block, 1, (size_t)count, text);
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    enum verdict verdict = judge(status, trial->timeout_s, text);
    fclose(text);
    return verdict;
}

static bool try_without(struct trial *trial, size_t first, size_t count, char **output) {
    struct trial smaller = *trial;
    smaller.program = (struct program){.thread_count = trial->program.thread_count};
    for (size_t i = 0; i < trial->program.steps.count; i++)
        if (i < first || i >= first + count)
            VECTOR_PUSH(&smaller.program.steps, trial->program.steps.items[i]);
    char *new_output = NULL;
    bool fails = trial_run(&smaller, &new_output) == VERDICT_FAILED;
    free(fails ? *output : new_output);
    free(fails ? trial->program.steps.items : smaller.program.steps.items);
    if (fails) {
        *output = new_output;
        trial->program = smaller.program;
    }
    return fails;
}

void trial_shrink(struct trial *trial, char **output) {
    uint64_t deadline_ns = clock_monotonic_ns() + SHRINK_S * 1000000000ULL;
    for (size_t run = (trial->program.steps.count + 1) / 2; run > 0;) {
        bool has_shrunk = false;
        /* From the end, since the steps after the failure are the first to go. */
        for (size_t end = trial->program.steps.count; end > 0; end -= end < run ? end : run) {
            if (clock_monotonic_ns() > deadline_ns)
                return;
            has_shrunk |= try_without(trial, end < run ? 0 : end - run, end < run ? end : run, output);
        }
        run = run == 1 && has_shrunk ? 1 : run / 2;
    }
}
