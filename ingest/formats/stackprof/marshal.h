/* Ruby's Marshal format 4.8, told to a JSON grammar. A symbol is a string, and any key is a text. Objects of
 * other classes than Hash, Array, String and the numbers are null, and no code of theirs is needed. */
#ifndef INGEST_FORMATS_STACKPROF_MARSHAL_H
#define INGEST_FORMATS_STACKPROF_MARSHAL_H

#include "ingest/input/json.h"

#define RUBY_MARSHAL_START "\x04\x08"

bool ruby_marshal_read(struct input *in, const struct json_grammar *grammar, void *context,
                       struct error *err);

#endif
