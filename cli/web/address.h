/* A page's URL: /ROUTE, /ROUTE.json or /ROUTE.csv, and its fields in the order written. */
#ifndef CLI_WEB_ADDRESS_H
#define CLI_WEB_ADDRESS_H

#include "schema/support/arena.h"
#include "schema/support/array.h"
#include "schema/support/buffer.h"

struct field {
    const char *name, *value;
};

/* All zeros is empty. */
struct address {
    const char *route;  /* without the slash */
    const char *format; /* html, json or csv */
    /* A field with an empty value is left out, and a bare name has the value 1. */
    ARRAY(struct field) fields;
    struct arena arena;
};

/* `path` is decoded already, and `query` is not; it may be NULL. */
bool address_parse(struct address *address, const char *path, const char *query, struct error *err);
void address_free(struct address *address);

/* Whether the route is one of these, which have blanks between them. */
bool address_is(const struct address *address, const char *routes);

/* The last value given, or NULL. */
const char *address_field(const struct address *address, const char *name);

/* Whether a field is one of the filters, or a switch of theirs. */
bool field_is_filter(const char *name);

/* Adds a field to a URL, which is the whole of the buffer. Nothing if the value is empty. */
void url_add_field(struct buffer *url, const char *name, struct span value);
void url_add_number(struct buffer *url, const char *name, int64_t value);

/* Adds the address's fields, but for those named in `dropped`, with blanks between them. */
void url_add_fields(struct buffer *url, const struct address *address, const char *dropped);

/* Adds the fields that say what is measured: the metric, the unit and the filters. */
void url_add_measure(struct buffer *url, const struct address *address);

#endif
