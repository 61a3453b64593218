/* From a command's options to what its picture shows. */
#ifndef CLI_PICTURES_REQUEST_H
#define CLI_PICTURES_REQUEST_H

#include "cli/call.h"
#include "query/pictures/flame.h"

#define DEFAULT_FLAME_PERCENT 0.05

/* output_format and output_check. */
bool picture_format(const struct call *call, const char *choices, struct span *out, struct error *err);

/* The first argument and any --base, with the metric and the filters. */
bool picture_spec_of(struct call *call, enum detail detail, struct picture_spec *out, struct error *err);

/* The flame graph that a call of `flame` asks for. flame_free may follow a failure. */
bool flame_of_call(struct call *call, struct flame *out, struct error *err);

/* Lets go of the warehouse, and writes a finished file where the call's options say. */
bool picture_write(struct call *call, struct buffer *content, struct error *err);

#endif
