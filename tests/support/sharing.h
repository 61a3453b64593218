/* For tests of several warehouses and their remote, all in the test's directory. */
#ifndef TESTS_SUPPORT_SHARING_H
#define TESTS_SUPPORT_SHARING_H

#include "schema/support/array.h"
#include "tests/support/nights.h"
#include "tests/support/warehouse.h"

#define REMOTE path_of(w, "remote")

/* in(w, "a", "tag", "n1", "k=v") must succeed on the warehouse a.db. */
#define DB(name) "--db", path_of(w, text_of(w, "%s.db", name))
#define in(w, name, ...) succeed(w, __VA_ARGS__, DB(name))

/* As add_nights, for that warehouse. Each night has a commit. */
void nights_in(struct world *w, const char *name, int first, int last, const char *extra);

/* The names of its runs, oldest first, with blanks between. */
const char *runs_in(struct world *w, const char *name);

/* All that two warehouses must agree on: runs, figures, tags, findings, decisions and settings. */
const char *state_of(struct world *w, const char *name);
void assert_agree(struct world *w, const char *first, const char *second);

/* The paths under the remote that fit a pattern of glob(), a line each. */
const char *remote_files(struct world *w, const char *pattern);

#endif
