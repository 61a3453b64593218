/* From a command's options to what its picture shows. */
#ifndef CLI_PICTURES_REQUEST_H
#define CLI_PICTURES_REQUEST_H

#include "cli/call.h"
#include "query/pictures/call_graph.h"
#include "query/pictures/flame.h"

#define DEFAULT_FLAME_PERCENT 0.05

/* output_format and output_check. */
bool picture_format(const struct call *call, const char *choices, struct span *out, struct error *err);

/* The flame graph that a call of `flame` asks for, and what it is of. flame_free may follow a failure. */
bool flame_of_call(struct call *call, struct picture_spec *spec, struct flame *out, struct error *err);

/* The same for a call of `graph`. */
bool graph_of_call(struct call *call, struct picture_spec *spec, struct drawn_graph *out, struct error *err);

/* Lets go of the warehouse, and writes a finished file where the call's options say. */
bool picture_write(struct call *call, struct buffer *content, struct error *err);

#endif
