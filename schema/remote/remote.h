/* A remote while one warehouse pushes to it or pulls from it. Its listing is in the temporary tables of
 * layout.sql, and the queries here may use the parameter :benchmark. */
#ifndef SCHEMA_REMOTE_REMOTE_H
#define SCHEMA_REMOTE_REMOTE_H

#include "schema/objects/objects.h"
#include "schema/remote/parcel.h"

struct remote_watch {
    void (*complain)(void *context, const struct error *err); /* of a file or run that is skipped */
    void (*progress)(void *context, const char *what, double done);
    void *context;
};

struct remote {
    struct objects objects;
    struct remote_watch watch;
    struct value benchmark; /* the only one that matters, or NULL */
    struct buffer clean_name, listing;
    sqlite3 *db;
    bool minds_foreign;
    int64_t skipped;
};

/* Lists the remote, or what it has of a benchmark. Unless it may be created, it must have that benchmark.
 * Close it after a failure too. */
bool remote_open(struct remote *out, const char *address, const char *benchmark, bool may_create,
                 struct remote_watch watch, struct error *err);

/* Then gives the listing to a warehouse. Foreign files are complained of if `minds_foreign`. */
bool remote_attach(struct remote *r, sqlite3 *db, bool minds_foreign, struct error *err);

/* Lists the folders too from which runs were moved to the benchmark, by the edits that are here or have
 * arrived. `*count` is how many were new. */
bool remote_list_homes(struct remote *r, int64_t *count, struct error *err);

/* Fills remote_runs. */
bool remote_survey(struct remote *r, struct error *err);

/* Reads the files whose paths a query gives. `take` fails for a file that is to be skipped, and its error
 * needs no place. `after`, which may be NULL, follows each file, and its failure ends it all. */
struct remote_reader {
    const char *what;
    bool (*take)(void *context, const char *path, struct parcel parcel, struct error *err);
    bool (*after)(void *context, struct error *err);
    void *context;
};

bool remote_read(struct remote *r, const char *sql, const struct remote_reader *reader, struct error *err);

/* A file is there for sure only after objects_flush. */
bool remote_write(struct remote *r, const char *path, struct parcel parcel, struct error *err);

void remote_skip(struct remote *r, const struct error *err);

void remote_close(struct remote *r);

#endif
