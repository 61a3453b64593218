/* The tables of a profile.proto message. Anything may refer forward, so they are indexed first. */
#ifndef INGEST_FORMATS_PPROF_TABLES_H
#define INGEST_FORMATS_PPROF_TABLES_H

#include "ingest/input/protobuf.h"
#include "schema/support/array.h"
#include "schema/support/error.h"
#include "schema/support/map.h"

/* Field numbers. Each list ends with one more than its highest. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES,
    PROFILE_KEEP_FRAMES,
    PROFILE_TIME,
    PROFILE_DURATION,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_COMMENT,
    PROFILE_DEFAULT_TYPE,
    PROFILE_DOC_URL,
    PROFILE_FIELDS
};
enum { TYPE_NAME = 1, TYPE_UNIT, TYPE_FIELDS };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_FIELDS };
enum { MAPPING_FILE = 5, MAPPING_FIELDS };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4, LOCATION_FIELDS };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_FIELDS };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_LINE, FUNCTION_FIELDS };

/* Messages whose first field is an id. */
struct pprof_table {
    ARRAY(struct span) messages;
    size_t in_order; /* So many of the first have their places as their ids, as most producers give them. */
    struct map ids;  /* the places of the others */
};

/* The message's place, counted from 1; 0 if none has the id. */
static inline uint32_t pprof_place(const struct pprof_table *table, uint64_t id)
{
    return id - 1 < table->in_order ? (uint32_t)id : map_get(&table->ids, id);
}

/* Set `file` and `whole`, and leave the rest zero. The spans point into `whole`. */
struct pprof_tables {
    const char *file;
    struct span whole, period_type;
    ARRAY(struct span) types, strings, comments;
    struct pprof_table mappings, locations, functions;
    uint64_t numbers[PROFILE_FIELDS]; /* the profile's own varint fields */
};

/* Whether this is a field of Profile, with the wire type that it must have. */
bool pprof_field_fits(const struct field *field);

bool pprof_tables_read(struct pprof_tables *tables, struct error *err);
void pprof_tables_free(struct pprof_tables *tables);

/* Fails at the offset of `place`, which is a part of the file. */
#define pprof_fail(tables, place, err, ...)                                                                  \
    fail_at(err, where_offset((tables)->file, (place).data - (tables)->whole.data),                          \
            "the file is cut off or damaged; copy or record it again", __VA_ARGS__)

/* protobuf_numbers and a look-up in the string table, with errors. `place` is the message that refers. */
bool pprof_numbers(const struct pprof_tables *tables, struct span message, uint64_t *out, size_t count,
                   struct error *err);
bool pprof_string(const struct pprof_tables *tables, struct span place, uint64_t index, struct span *out,
                  struct error *err);

#endif
