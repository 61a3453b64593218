/* Tying a profile to the benchmark case that it was recorded of. */
#ifndef INGEST_TIE_H
#define INGEST_TIE_H

#include "ingest/profile/profile.h"

struct tie {
    const char *name;        /* the case, as name_is_of_case takes it */
    struct value iterations; /* how many operations the profile covers; NULL if the harness does not tell */
    const char *other;       /* another case that the profile seems to cover too, or NULL */
};

/* `name` may be NULL if there is only one case with a result. The texts live in the arena. */
bool tie_find(const struct profile *profile, const struct profile *results, const char *name,
              struct arena *arena, struct tie *out, struct error *err);

#endif
