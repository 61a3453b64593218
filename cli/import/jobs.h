/* The runs that an import is asked for, all known before the first is read. */
#ifndef CLI_IMPORT_JOBS_H
#define CLI_IMPORT_JOBS_H

#include "cli/call.h"
#include "ingest/read.h"

/* Its texts and arrays live in the call's arena. */
struct job {
    const struct origin *origins;
    size_t count;
    bool were_found; /* in a directory */
    struct run_spec spec;
};

struct jobs {
    ARRAY(struct job) list;
};

/* From the call's paths and options. Free the list after a failure too. */
bool jobs_plan(struct call *call, struct jobs *out, struct error *err);

#endif
