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

#endif
