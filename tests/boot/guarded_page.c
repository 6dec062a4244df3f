/* A program that embeds the VM after installing a SIGSEGV handler, which opens a protected page when it is touched. Its
 * arguments are the VM's. */
#include <jni.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_OPTIONS = 8, PAGE_BYTES = 4096, FOREIGN_FAULT_EXIT_CODE = 42 };

static char *page;
static volatile sig_atomic_t fault_count;

static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)number, (void)context;
    if (fault->si_addr != page)
        _exit(FOREIGN_FAULT_EXIT_CODE);
    fault_count++;
    mprotect(page, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

int main(int count, char **arguments) {
    page = mmap(NULL, PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    JavaVMOption options[MAX_OPTIONS] = {0};
    JavaVMInitArgs settings = {.version = JNI_VERSION_10, .options = options};
    for (int i = 1; i < count && i < MAX_OPTIONS; i++)
        options[settings.nOptions++].optionString = arguments[i];
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &settings) != JNI_OK)
        return 1;
    *(volatile char *)page = 7;
    jclass system = (*env)->FindClass(env, "java/lang/System");
    (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
    printf("repaired %d fault, read %d\n", fault_count, *page);
    return (*vm)->DestroyJavaVM(vm);
}
