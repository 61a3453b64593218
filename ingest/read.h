/* From files to a profile in memory. This touches no warehouse, so it can run on any thread. */
#ifndef INGEST_READ_H
#define INGEST_READ_H

#include "ingest/input/input.h"
#include "ingest/profile/profile.h"

struct read_request {
    const struct read_options *options;
    /* The run's files. One with no descriptor and no bytes is opened by its name. */
    const struct origin *origins;
    size_t count;
    bool keep_sources;
    bool were_found; /* They come from a directory, so a file in no sure format is passed over. */
    struct progress progress;
    bool forbids_programs; /* They come from someone else, so no converter is started on them. */
};

static inline struct origin origin_of_path(const char *path)
{
    return (struct origin){.name = path, .fd = -1};
}

/* Succeeds with NULL if every file was passed over. The profile's time is its own, else its first file's. */
bool profile_read(const struct read_request *request, struct profile **out, struct error *err);

#endif
