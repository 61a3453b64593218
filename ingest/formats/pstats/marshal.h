/* Python's marshal format, of every version, as far as a profile needs it. */
#ifndef INGEST_FORMATS_PSTATS_MARSHAL_H
#define INGEST_FORMATS_PSTATS_MARSHAL_H

#include "schema/support/array.h"
#include "schema/support/value.h"

#define MARSHAL_HINT "the file is damaged or cut off; write it again with python -m cProfile -o FILE"

enum marshal_kind {
    MARSHAL_OTHER, /* None, True, complex numbers and the like */
    MARSHAL_NUMBER,
    MARSHAL_TEXT,
    MARSHAL_SEQUENCE,
    MARSHAL_DICT, /* Its items are key, value, key, value... */
    MARSHAL_CODE,
};

struct marshal_object {
    enum marshal_kind kind;
    bool is_open;          /* Its items are still being read. */
    size_t offset;         /* in the file */
    struct value value;    /* a number, a text in the file's bytes, or a code object's name */
    uint32_t first, count; /* in `items` */
};

/* Object 0 is the outermost. One object can be an item of many others, but never of itself. */
struct marshal {
    ARRAY(struct marshal_object) objects;
    ARRAY(uint32_t) items;
};

/* The bytes must hold exactly one object, and outlive `out`. Free it after a failure too. */
bool marshal_load(struct marshal *out, struct span bytes, const char *file, struct error *err);
void marshal_free(struct marshal *marshal);

static inline const struct marshal_object *marshal_item(const struct marshal *marshal,
                                                        const struct marshal_object *container, size_t index)
{
    return &marshal->objects.items[marshal->items.items[container->first + index]];
}

#endif
