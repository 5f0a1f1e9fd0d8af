/* Starting the subject on the private stack. */

#ifdef __x86_64__

/* Calls `start` below `top`, with nothing of the caller's in the registers. The call ends when `come_back` is given
 * what it has put into `place`. The C library's contexts would do this with two system calls. */
EXPORT void call_on_stack(char *top, void (*start)(void), void **place) __asm__("__sl_call_on_stack")
    __attribute__((visibility("hidden")));
EXPORT void come_back(void *place) __asm__("__sl_come_back") __attribute__((noreturn, visibility("hidden")));
__asm__(".pushsection .text\n"
        "__sl_call_on_stack: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdx); mov %rdi, %rsp\n"
        "xor %ebx, %ebx; xor %ebp, %ebp; xor %r12d, %r12d; xor %r13d, %r13d; xor %r14d, %r14d; xor %r15d, %r15d\n"
        /* An exception that nothing catches stops at this return address. */
        "push $0; jmp *%rsi\n"
        "__sl_come_back: mov %rdi, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n"
        ".popsection");

static void switch_to_subject(char *top) {
    void *unused;
    call_on_stack(top, start_subject, &unused);
}

#else

static void switch_to_subject(char *top) {
    ucontext_t context;
    getcontext(&context);
    context.uc_link = NULL;
    context.uc_stack.ss_sp = stack_top - STACK_BYTES;
    context.uc_stack.ss_size = top - (stack_top - STACK_BYTES);
    makecontext(&context, start_subject, 0);
    setcontext(&context);
}

static void map_interceptor(void) {}
static void prepare_in_place(void) {}
static void run_in_place(struct Test *test) { (void)test; }

#endif
