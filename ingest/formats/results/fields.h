/* What the readers of results in JSON share. A case's keys come in any order, so they are kept in fields, one
 * for each place of the grammar, until its object ends. */
#ifndef INGEST_FORMATS_RESULTS_FIELDS_H
#define INGEST_FORMATS_RESULTS_FIELDS_H

#include "ingest/input/json.h"
#include "ingest/reader.h"
#include "ingest/results.h"
#include "schema/support/interner.h"

/* All zeros is an empty field. */
struct field {
    struct value value;    /* the last that was set, or NULL */
    ARRAY(double) numbers; /* all that were added */
    struct buffer text;
};

bool field_set(struct field *field, struct value value, struct error *err);
bool field_add(struct field *field, double number, struct error *err);

static inline struct span field_text(const struct field *field)
{
    return value_as_span(field->value);
}

/* Fails, naming the key, unless the field is set. */
bool field_require(const struct field *field, const char *key, const char *hint, struct error *err);

void fields_clear(struct field *fields, size_t count);
void fields_free(struct field *fields, size_t count);

/* For a grammar with nothing to do where a place begins or ends. */
bool place_pass(void *context, int place, struct error *err);

/* Makes this the run's time. One that is not understood is counted. */
void tell_time(struct builder *out, struct span text);

/* Counts a case whose one repetition is the harness's summary of several. */
void warn_of_summary(struct builder *out);

/* How often each text has come. All zeros is an empty tally. */
struct tally {
    struct interner texts;
    ARRAY(uint32_t) counts;
};

/* The count with this one, or 0 when memory runs out. */
uint32_t tally_add(struct tally *tally, struct span text);
uint32_t tally_get(const struct tally *tally, struct span text);
void tally_free(struct tally *tally);

/* A case that is not the same as any earlier one of the tally: the second of a name and package gets " #2"
 * added to `name`. */
bool case_apart(struct builder *out, struct tally *seen, struct buffer *name, struct span package,
                uint32_t *handle, struct error *err);

#endif
