/* One chunk of a flight recording. It describes its own types, and its events point into its own pools of
 * constants. Writers differ in ids, order and extra fields, so everything is found by its name.
 *
 * After a failure, which sets `failed` and the error, functions do nothing and give 0 or an empty result. */
#ifndef INGEST_FORMATS_JFR_CHUNK_H
#define INGEST_FORMATS_JFR_CHUNK_H

#include "schema/support/buffer.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

/* Of the metadata's elements, and of values within values. Real recordings have 5 levels. */
enum { JFR_MOST_NESTING = 32 };

enum jfr_kind { JFR_OBJECT, JFR_BYTE, JFR_SHORT, JFR_INT, JFR_LONG, JFR_FLOAT, JFR_DOUBLE, JFR_STRING };

/* The names of the fields that matter. */
enum jfr_name {
    JFR_OTHER,
    JFR_START_TIME,
    JFR_STACK_TRACE,
    JFR_SAMPLED_THREAD,
    JFR_EVENT_THREAD,
    JFR_STATE,
    JFR_SAMPLING_PERIOD,
    JFR_SAMPLES,
    JFR_WEIGHT,
    JFR_TLAB_SIZE,
    JFR_ALLOCATION_SIZE,
    JFR_DURATION,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE_NUMBER,
    JFR_TYPE,
    JFR_NAME,
    JFR_DESCRIPTOR,
    JFR_SYMBOL_TEXT,
    JFR_JAVA_NAME,
    JFR_OS_NAME,
    JFR_JAVA_THREAD_ID,
    JFR_NAMES
};

struct jfr_type {
    struct span name;
    enum jfr_kind kind;
    size_t first_field, field_count;
    struct map pool; /* from a key to its place in `constants`, plus 1 */
    int use;         /* the reader's own; 0 at first */
};

struct jfr_field {
    uint64_t type_id;
    const struct jfr_type *type;
    enum jfr_name name;
    bool is_array, is_pooled;
};

struct jfr_constant {
    const char *at;
    /* The reader's own, so that it works out a stack, method or thread once. */
    uint32_t handle;
    uint8_t known_as;
    bool is_truncated;
};

/* Set the first four members, and leave the rest zero. */
struct jfr_chunk {
    const char *file;
    int64_t offset;   /* of the body in the file */
    struct span body; /* all that follows the header */
    struct error *err;
    bool failed;
    struct interner strings; /* of the metadata */
    ARRAY(struct jfr_type) types;
    struct map type_places; /* from an id to its place in `types`, plus 1 */
    const struct jfr_type *string_type;
    ARRAY(struct jfr_field) fields;
    ARRAY(struct jfr_constant) constants;
};

/* A field of an object. Without `field` it is absent. */
struct jfr_member {
    const struct jfr_field *field;
    const char *at;
};

struct jfr_object {
    struct jfr_member members[JFR_NAMES];
};

/* A value once its key has been looked up. Without `type` it is null, and without `constant` not in a pool.
 */
struct jfr_value {
    const struct jfr_type *type;
    struct span bytes; /* from its start to the chunk's end */
    struct jfr_constant *constant;
};

/* ---- metadata.c. These take a record's body. ---- */

bool jfr_read_metadata(struct jfr_chunk *c, struct span record);
bool jfr_read_checkpoint(struct jfr_chunk *c, struct span record);

/* NULL if it is not defined. */
struct jfr_type *jfr_type_of(const struct jfr_chunk *c, uint64_t id);

void jfr_chunk_free(struct jfr_chunk *c);

/* ---- values.c. These take what they read from the front of `rest`. ---- */

/* They are false, for `return jfr_fail(...)`. */
bool jfr_fail(struct jfr_chunk *c, const char *at, const char *what);
bool jfr_out_of_memory(struct jfr_chunk *c);

uint64_t jfr_varint(struct jfr_chunk *c, struct span *rest);

/* A number of things that take a byte at the least. */
size_t jfr_count(struct jfr_chunk *c, struct span *rest);

/* Adds it to `out`, which may be NULL, as UTF-8. */
void jfr_string(struct jfr_chunk *c, struct span *rest, struct buffer *out);

/* Passes over a value of any type, and notes where its fields are. `out` may be NULL. */
void jfr_object(struct jfr_chunk *c, const struct jfr_type *type, struct span *rest, struct jfr_object *out);

/* An item of an array. If it is in place, only jfr_object can tell where it ends, so `rest` stays. */
struct jfr_value jfr_item(struct jfr_chunk *c, const struct jfr_field *field, struct span *rest);

/* ---- What a member holds. One that is absent, null or of another kind gives the empty result. ---- */

struct jfr_value jfr_follow(struct jfr_chunk *c, struct jfr_member member);
int64_t jfr_integer(struct jfr_chunk *c, struct jfr_member member);

/* A string or a symbol. It replaces what `out` held. */
struct span jfr_text(struct jfr_chunk *c, struct jfr_member member, struct buffer *out);

/* The number of an array's items, which are at `items`. */
size_t jfr_array(struct jfr_chunk *c, struct jfr_member member, struct span *items);

#endif
