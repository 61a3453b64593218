/* The work of a command, in steps of SQLite's virtual machine. Unlike a time it is the same in every run, and
 * unlike the text of a plan it does not depend on aliases or on SQLite's wording. */
#ifndef TESTS_SUPPORT_STEPS_H
#define TESTS_SUPPORT_STEPS_H

#include "tests/support/cli.h"

/* Of a command that must succeed, on that warehouse. */
#define steps_of(w, warehouse, ...)                                                                          \
    count_steps(w, (const char *const[]){__VA_ARGS__, "--db", warehouse, NULL})
int64_t count_steps(struct world *w, const char *const *words);

/* The path of a profile that adds at least CROWD rows to each table of functions, paths, stacks and costs. */
enum { CROWD = 4000 };
const char *crowd_profile(struct world *w);

/* The command takes less than a step more for each row of the crowd. */
#define assert_unhindered(w, alone, crowded, ...)                                                            \
    check_unhindered(steps_of(w, alone, __VA_ARGS__), steps_of(w, crowded, __VA_ARGS__),                     \
                     (const char *const[]){__VA_ARGS__, NULL})
void check_unhindered(int64_t alone, int64_t crowded, const char *const *words);

#endif
