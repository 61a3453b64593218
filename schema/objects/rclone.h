/* The three things that the rclone program is asked for. Its configuration has the endpoints and the keys. */
#ifndef SCHEMA_OBJECTS_RCLONE_H
#define SCHEMA_OBJECTS_RCLONE_H

#include "schema/support/buffer.h"

/* As directory_list. */
bool rclone_list(const char *place, struct buffer *out, struct error *err);

/* Copies the files that `paths` has lines for. One that is missing is no error, and does not arrive. */
bool rclone_get(const char *place, struct span paths, const char *directory, struct error *err);

/* Copies all of a directory, except the files that are there already. */
bool rclone_put(const char *directory, const char *place, struct error *err);

#endif
