/* A CUBE report's three dimensions, in whichever form they were read, and the way from them to
 * the builder. */
#ifndef INGEST_FORMATS_CUBE_REPORT_H
#define INGEST_FORMATS_CUBE_REPORT_H

#include "ingest/reader.h"
#include "schema/support/array.h"
#include "schema/support/map.h"

#define CUBE_DAMAGED "copy the report again, or check that CUBE itself opens it"

/* How one value of an additive type lies in a data member. */
struct cube_type {
    enum { CUBE_SIGNED, CUBE_UNSIGNED, CUBE_DOUBLE } form;
    uint8_t size;   /* of the number */
    uint8_t offset; /* of the number within the value */
    uint8_t stride; /* the size of the whole value */
};

/* NULL for a type whose values cannot be added up. */
const struct cube_type *cube_type_named(struct span name);

struct cube_metric {
    int64_t id;
    struct span name, unit; /* Each has a final NUL. */
    const struct cube_type *type;
    uint32_t parent;
    bool is_inclusive, is_void;
    bool is_left_out; /* It has no values of its own that add up. */
    bool is_time;
    uint32_t handle; /* the builder's; 0 until it is declared */
};

struct cube_region {
    struct span name, file;
    int64_t line;
    bool is_artificial;
    uint32_t function;
};

/* A run of cube_report.parameters. */
struct cube_parameters {
    size_t start, count;
};

struct cube_cnode {
    int64_t id;
    uint32_t region, parent;
    uint32_t end; /* the cnode after its last descendant, which is its next sibling if it has one */
    struct cube_parameters parameters;
    bool is_left_out;
    uint32_t handle; /* the builder's cnode; its node, in a run of several reports */
};

struct cube_location {
    int64_t id, rank, number; /* `rank` is its process's, and `number` its own within that process */
    struct span name;
    uint32_t thread, rank_labels;
    size_t labelled; /* the start of the parameters for which `labels` was last made, plus 1 */
    uint32_t labels;
};

/* Item 0 of metrics, regions and cnodes is unused; cnode 0 stands above the roots. */
struct cube_report {
    struct builder *out;
    bool keeps_cnodes, is_from_scorep;
    ARRAY(struct cube_metric) metrics;
    ARRAY(struct cube_region) regions;
    ARRAY(struct cube_cnode) cnodes;       /* depth first, in the file's order */
    ARRAY(struct cube_location) locations; /* by id, once the report is declared */
    ARRAY(struct label) parameters, labels;
    struct map cnode_ids;
    struct arena arena;
};

bool cube_report_start(struct cube_report *r, struct builder *out, bool keeps_cnodes);
void cube_report_free(struct cube_report *r);

/* Replaces the text by a copy that lives as long as the report. This and the next are false when memory runs
 * out. */
bool cube_keep(struct cube_report *r, struct span *text);

/* Gives the latest cnode another parameter. */
bool cube_add_parameter(struct cube_report *r, struct span key, struct span value, bool is_numeric);

bool cube_add_cnode(struct cube_report *r, struct cube_cnode cnode, struct where at, struct error *err);

/* Passes one of the report's attributes on, if it is worth showing. */
void cube_note_attribute(struct cube_report *r, struct span key, struct span value);

/* Once all three dimensions are read, gives the builder the call tree and the threads. */
bool cube_declare(struct cube_report *r, struct where at, struct error *err);

/* One metric, or all that are not left out. */
void cube_declare_metric(struct cube_report *r, struct cube_metric *metric);
bool cube_declare_metrics(struct cube_report *r, struct error *err);

/* A decimal number as CUBE prints it, which may be nan or inf. */
bool cube_parse_number(struct span text, struct value *out);

/* Adds a self cost. `location` is NULL for a sum over all of them. False when memory runs out. */
bool cube_add_cost(struct cube_report *r, uint32_t cnode, struct cube_location *location,
                   const struct cube_metric *metric, struct value cost);

/* anchor.c: reads the XML and declares what it describes. The XML of CUBE3 has the values too. */
bool cube_read_xml(struct cube_report *r, struct input *in, bool has_values, struct error *err);

#endif
