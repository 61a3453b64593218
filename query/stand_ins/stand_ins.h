/* Stand-ins for the public views, for a user's statement that SQLite would answer slowly from the views
 * themselves. A stand-in is a temporary virtual table that hides the view of its name for one statement. It
 * has the view's rows, since it asks the view for them, but SQLite can search it on any side of any join,
 * and call_tree's has its paths from memory. */
#ifndef QUERY_STAND_INS_STAND_INS_H
#define QUERY_STAND_INS_STAND_INS_H

#include "schema/sql.h"

struct stood_for {
    const char *view;
    const char *key;      /* the columns that tell its rows apart, as SQL */
    const char *searched; /* the columns that lead straight to a run's row, with blanks between them */
};

enum { STAND_INS = 3 };
extern const struct stood_for stood_for[STAND_INS];

/* A set of stand-ins has a bit for each. This gives those that would speed the statement up, by its plan. */
bool stand_ins_wanted(sqlite3_stmt *statement, unsigned *set, struct error *err);

/* Makes those of the set that the statement would then read, and leaves in the set what there is to remove,
 * also after a failure. The statement must be prepared again if that is any. */
bool stand_ins_make(sqlite3_stmt *statement, unsigned *set, struct error *err);

/* No statement may still be reading them. */
bool stand_ins_remove(sqlite3 *db, unsigned *set, struct error *err);

/* Registers the module `stand_in`. SQLite's status. */
int add_stand_in_module(sqlite3 *db);

#endif
