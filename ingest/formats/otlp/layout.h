/* The messages of OpenTelemetry's profiles as of opentelemetry-proto 1.10, as far as profdb uses them. */
#ifndef INGEST_FORMATS_OTLP_LAYOUT_H
#define INGEST_FORMATS_OTLP_LAYOUT_H

#include "ingest/input/protobuf.h"

/* Field numbers. */
enum { DATA_RESOURCES = 1, DATA_DICTIONARY };
enum { RESOURCES_RESOURCE = 1, RESOURCES_SCOPES };
enum { RESOURCE_ATTRIBUTES = 1 };
enum { SCOPE_PROFILES = 2 };
enum { PROFILE_TYPE = 1, PROFILE_SAMPLES, PROFILE_START, PROFILE_PERIOD_TYPE = 5, PROFILE_PERIOD };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_STACK = 1, SAMPLE_ATTRIBUTES, SAMPLE_LINK, SAMPLE_VALUES, SAMPLE_TIMES };
enum {
    TABLE_MAPPINGS = 1,
    TABLE_LOCATIONS,
    TABLE_FUNCTIONS,
    TABLE_LINKS,
    TABLE_STRINGS,
    TABLE_ATTRIBUTES,
    TABLE_STACKS
};
enum { STACK_LOCATIONS = 1 };
enum { LOCATION_MAPPING = 1, LOCATION_LINES = 3 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 1, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_LINE };
enum { MAPPING_FILE = 4 };
enum { ATTRIBUTE_KEY = 1, ATTRIBUTE_VALUE };
enum { PAIR_KEY = 1, PAIR_VALUE, PAIR_KEY_INDEX };
enum { ANY_TEXT = 1, ANY_BOOL, ANY_INTEGER, ANY_REAL, ANY_TEXT_INDEX = 8 };
enum { OTLP_FIELDS = 9 };

#define OTLP_THREAD_NAME "thread.name"
#define OTLP_THREAD_ID "thread.id"

/* What a field holds: a plain value, or from OTLP_DATA on a message. */
enum otlp_type {
    OTLP_UNUSED,
    OTLP_INTEGER,
    OTLP_BOOL,
    OTLP_TIME,
    OTLP_REAL,
    OTLP_TEXT,
    OTLP_DATA,
    OTLP_RESOURCES,
    OTLP_RESOURCE,
    OTLP_SCOPE,
    OTLP_PROFILE,
    OTLP_VALUE_TYPE,
    OTLP_SAMPLE,
    OTLP_DICTIONARY,
    OTLP_STACK,
    OTLP_LOCATION,
    OTLP_LINE,
    OTLP_FUNCTION,
    OTLP_MAPPING,
    OTLP_LINK,
    OTLP_ATTRIBUTE,
    OTLP_PAIR,
    OTLP_ANY,
    OTLP_TYPES
};

struct otlp_field {
    const char *key; /* in JSON */
    enum otlp_type type;
    bool is_repeated;
    const char *older_key; /* of 1.8 */
};

/* By message and field number. */
extern const struct otlp_field otlp_layout[OTLP_TYPES][OTLP_FIELDS];

/* Whether it has a wire type that its place in the layout allows. */
bool otlp_field_fits(const struct otlp_field *place, const struct field *field);

#endif
