/* Whole files, and temporary ones under $TMPDIR. */
#ifndef SCHEMA_SUPPORT_FILES_H
#define SCHEMA_SUPPORT_FILES_H

#include "schema/support/buffer.h"

/* Add to `out`. `name` is for the error. */
bool file_read(const char *path, struct buffer *out, struct error *err);
bool file_read_rest(int fd, const char *name, struct buffer *out, struct error *err);

bool file_write_all(int fd, const char *name, struct span bytes, struct error *err);

/* A descriptor at the start of a file that holds `contents`, and that goes when it is closed. -1 on failure.
 */
int file_nameless(struct span contents, struct error *err);

/* Makes an empty directory that only the user can enter, and adds its path to `out`. */
bool directory_temporary(struct buffer *out, struct error *err);

/* Removes it with all that it holds, as far as that can be done. Links are not followed. */
void directory_remove(const char *path);

#endif
