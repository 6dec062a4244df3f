#include "common/fast/slide_tasks.h"

#include "common/array.h"
#include "common/team.h"

enum { TASK_BYTES = 128 * KB };

struct task {
    struct extent chunks;
    char *destination_end; /* NULL if nothing moves */
    bool is_done;          /* release: pairs with the acquire in `is_vacated`, after which its memory is overwritten */
};

struct run {
    void (*slide)(struct extent chunks, enum slide_steps steps);
    size_t next_task;
};

static ARRAY(struct task) tasks;
static size_t last_task_bytes;

void slide_tasks_begin_range(void) {
    last_task_bytes = TASK_BYTES;
}

void slide_tasks_add_chunk(struct extent chunk, size_t live_bytes, char *destination_end) {
    if (last_task_bytes >= TASK_BYTES) {
        ARRAY_PUSH(&tasks, (struct task){.chunks = chunk});
        last_task_bytes = 0;
    }
    struct task *task = &tasks.items[tasks.count - 1];
    task->chunks.end = chunk.end;
    task->destination_end = destination_end;
    last_task_bytes += live_bytes;
}

/* True if no earlier task still has objects where this one's are going. All tasks before `*undone` are done. */
static bool is_vacated(const struct task *task, const struct task **undone) {
    while (*undone < task && __atomic_load_n(&(*undone)->is_done, __ATOMIC_ACQUIRE))
        (*undone)++;
    return *undone == task || (*undone)->chunks.start >= task->destination_end;
}

/* Tasks are taken in order, so the first that is not done never waits. One that must wait updates its slots first. */
static void work(void *context, unsigned worker) {
    (void)worker;
    struct run *run = context;
    const struct task *undone = tasks.items;
    for (size_t index, end; team_claim(&run->next_task, tasks.count, 1, &index, &end);) {
        struct task *task = &tasks.items[index];
        if (is_vacated(task, &undone)) {
            run->slide(task->chunks, SLIDE_UPDATE | SLIDE_MOVE);
        } else {
            run->slide(task->chunks, SLIDE_UPDATE);
            for (unsigned rounds = 0; !is_vacated(task, &undone);)
                team_wait(&rounds);
            run->slide(task->chunks, SLIDE_MOVE);
        }
        __atomic_store_n(&task->is_done, true, __ATOMIC_RELEASE);
    }
}

void slide_tasks_run(void (*slide)(struct extent chunks, enum slide_steps steps),
                     void (*finish)(struct extent chunks)) {
    team_run(work, &(struct run){.slide = slide});
    for (size_t i = 0; i < tasks.count; i++)
        finish(tasks.items[i].chunks);
    tasks.count = 0;
}
