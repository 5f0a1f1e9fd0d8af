/* Choosing one case in the frameworks that cannot. The linker's --wrap leads their runner function here. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

extern struct Cell *__sl_cell;

/* With NO_CASE, it lists the case for project/frameworks.rs. */
static int is_chosen(const char *name) {
    static uint64_t namesakes;
    if (__sl_cell->choice == NO_CASE) printf("\nsuitelab lists %s\n", name), fflush(stdout);
    if (__sl_cell->choice != NAMED_CASE) return __sl_cell->choice == ALL_CASES;
    return !strcmp(name, __sl_cell->name) && namesakes++ == __sl_cell->namesakes;
}

typedef void Function(void);

#if defined WRAP_UnityDefaultTestRun
void __real_UnityDefaultTestRun(Function *, const char *, int);

void __wrap_UnityDefaultTestRun(Function *test, const char *name, int line) {
    if (is_chosen(name)) __real_UnityDefaultTestRun(test, name, line);
}
#elif defined WRAP_UnityTestRunner
void __real_UnityTestRunner(Function *, Function *, Function *, const char *, const char *, const char *, const char *,
                            unsigned);

void __wrap_UnityTestRunner(Function *setup, Function *test, Function *teardown, const char *title, const char *group,
                            const char *name, const char *file, unsigned line) {
    char whole[NAME_BYTES];
    snprintf(whole, sizeof whole, "%s.%s", group, name);
    if (is_chosen(whole)) __real_UnityTestRunner(setup, test, teardown, title, group, name, file, line);
}
#else
struct Case { const char *name; Function *test, *setup, *teardown; void *state; };
int __real__cmocka_run_group_tests(const char *, const struct Case *, size_t, Function *, Function *);

int __wrap__cmocka_run_group_tests(const char *group, const struct Case *cases, size_t count, Function *setup,
                                   Function *teardown) {
    int failures = 0;
    size_t at;
    if (__sl_cell->choice == ALL_CASES) return __real__cmocka_run_group_tests(group, cases, count, setup, teardown);
    for (at = 0; at < count; at++)
        if (cases[at].name && is_chosen(cases[at].name))
            failures |= __real__cmocka_run_group_tests(group, cases + at, 1, setup, teardown);
    return failures;
}
#endif
