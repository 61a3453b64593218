/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "schema/sql.h"

/* Each aborts, with the error, unless its name holds. A refusal is explained if it has a message and a hint.
 */
void require(bool ok, const struct error *err);
void require_explained(bool ok, const struct error *err);
void require_sound(sqlite3 *db);

void fuzz_remote(struct span bytes);
void fuzz_git_log(struct span bytes);
void fuzz_request(struct span bytes);

#endif
