/* A page's URL: ROUTE, ROUTE.json or ROUTE.csv, and its fields in the order written. */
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

/* The path's last part is decoded already. `query` is not, and may be NULL. */
bool address_parse(struct address *address, const char *last_part, const char *query, struct error *err);
void address_free(struct address *address);

/* The last value given, or NULL. */
const char *address_field(const struct address *address, const char *name);

/* The same for a text of several lines, whose ends a browser sends as CR LF. It is empty if there is none,
 * and NULL if memory ran out. */
const char *address_lines(struct address *address, const char *name);

/* Removes the fields with these names, which have blanks between them. */
void address_drop(struct address *address, const char *names);

/* Whether a field is one of the filters, or a switch of theirs. */
bool field_is_filter(const char *name);

/* Whether a switch's value turns it off. */
static inline bool field_is_off(const char *value)
{
    return span_is_among(span_of(value), "0 false no off");
}

#endif
