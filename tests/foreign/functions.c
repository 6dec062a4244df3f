/* What the programs of this suite call. */
#include <errno.h>
#include <fenv.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>

typedef int int_function(int);

int apply(int_function *function, int argument) {
    return function(argument);
}

long identity(long value) {
    return value;
}

struct mixed {
    double real;
    long whole;
};

struct mixed fail_with(int error) {
    errno = error;
    return (struct mixed){0.5, -1};
}

/* Takes pairs of a long and a double. */
double sum_pairs(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum = 2 * sum + (double)va_arg(arguments, long);
        sum = 2 * sum + va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}

double weigh(float a, const int *b, double c, signed char d, const int *e) {
    return a + 2 * *b + 4 * c + 8 * d + 16 * *e;
}

float half(float value) {
    return value / 2;
}

void put(int *place, int value) {
    *place = value;
}

/* The last two pointers are passed on the stack. */
void add_arrays(const int *a, const int *b, const int *c, const int *d, const int *e, int count, const int *f,
                int *sums) {
    for (int i = 0; i < count; i++)
        sums[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i];
}

/* The convention makes a function that returns a large structure the same as one that fills and returns a pointer. */
int returns_its_buffer(void *(*function)(void *buffer)) {
    long buffer[3];
    return function(buffer) == buffer && buffer[2] == 3;
}

/* Returns what the function does, or -1 if the way of rounding is not put back. */
int apply_rounding_up(int_function *function) {
    volatile double one = 1, tiny = 1e-300, sum;
    fesetround(FE_UPWARD);
    int result = function(0);
    sum = one + tiny;
    fesetround(FE_TONEAREST);
    return sum > 1 ? result : -1;
}

static JavaVM *java_vm;

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, __attribute__((unused)) void *reserved) {
    java_vm = vm;
    return JNI_VERSION_10;
}

int apply_with_exception_pending(int_function *function) {
    JNIEnv *env;
    (*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_10);
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/ArithmeticException"), "from C");
    return function(1);
}

struct job {
    int_function *function;
    int count, leaves_through_jni;
    long sum; /* atomic */
};

/* With every signal blocked, as the threads of many libraries are. */
static void *run_job(void *context) {
    struct job *job = context;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (int i = 0; i < job->count; i++)
        __atomic_add_fetch(&job->sum, job->function(i), __ATOMIC_RELAXED);
    if (job->leaves_through_jni)
        (*java_vm)->DetachCurrentThread(java_vm);
    return NULL;
}

long sum_on_new_threads(int_function *function, int thread_count, int count, int leaves_through_jni) {
    struct job job = {function, count, leaves_through_jni};
    pthread_t threads[thread_count];
    for (int i = 0; i < thread_count; i++)
        if (pthread_create(&threads[i], NULL, run_job, &job) != 0)
            abort();
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    return job.sum;
}

static void *run_for_ever(void *function) {
    while (((int_function *)function)(0) == 1)
        continue;
    abort();
}

void call_for_ever(int_function *function) {
    pthread_t thread;
    pthread_create(&thread, NULL, run_for_ever, (void *)function);
}

void call_at_exit(void (*function)(void)) {
    atexit(function);
}
