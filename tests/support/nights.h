/* Made-up profiles for the tests of diff, check, changes and history. */
#ifndef TESTS_SUPPORT_NIGHTS_H
#define TESTS_SUPPORT_NIGHTS_H

#include "tests/support/cli.h"

/* Writes a folded profile, and gives its path: 40 steady functions main;stageN;workN of about 100,000 samples
 * in all, with a little noise that `seed` decides, and the folded lines of `extra`. Every count is then
 * multiplied by `speed`. */
const char *write_night(struct world *w, int seed, double speed, const char *extra);

/* Midnight, so many days after the start of 2020. */
const char *day_of(struct world *w, int day);

/* Imports such a night for each day from `first` to `last`, named nDAY. */
void add_nights(struct world *w, int first, int last, const char *extra);

/* Lines for `extra`. */
#define USUAL "main;a;f 1000\n"
#define SLOW "main;a;f 4000\n"

/* Imports callgrind counts for that day: main, which calls the functions of `costs`, such as "f=100
 * g@b.c=20". */
void add_counts(struct world *w, int day, const char *costs);

/* The exit status of `check`, then its rows. */
#define gate(w, ...) gate_outcome(w, profdb(w, "check", "--format", "json", __VA_ARGS__))
const char *gate_outcome(struct world *w, struct outcome outcome);

#endif
