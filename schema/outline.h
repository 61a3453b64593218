/* A run's costs by function in one blob. A year of nights is read ten times as fast from these as from rows.
 *
 *   outline_of(function_id, self, total, calls, whole, is_exact)    an aggregate
 *
 * It has each function with a self cost, and each whose callees cost OUTLINE_SHARE of `whole` or more; twice
 * that unless they are exact counts. That is half of what a subtree must change by. Below it a total is given
 * as the self cost. With a `whole` of 0 it has every function as it is. */
#ifndef SCHEMA_OUTLINE_H
#define SCHEMA_OUTLINE_H

#include "schema/sql.h"

#define OUTLINE_SHARE 0.0025

/* An entry is a head and the numbers that it announces. The head is a varint: the difference from the last
 * id, zigzagged, and then the flags. A number is a varint too, or if it is real the 8 bytes of a double, low
 * first. */
enum { OUTLINE_SELF = 1, OUTLINE_TOTAL = 2, OUTLINE_CALLS = 4, OUTLINE_REAL = 8, OUTLINE_FLAG_BITS = 4 };

/* Set `rest` to the blob, and leave the others zero. */
struct outline {
    struct span rest;
    int64_t function;
    double self, total, calls;
};

/* Gives SQLite's status. */
int outline_add_function(sqlite3 *db);

/* Outlines the runs that lack one, from :first_run to :last_run; with NULLs, all. */
extern const char outline_runs_sql[];

/* A damaged blob gives wrong numbers, but is never read past its end. */
uint64_t outline_take_long(struct span *rest, bool is_fixed);

static inline uint64_t outline_take(struct span *rest, bool is_fixed)
{
    const unsigned char *bytes = (const unsigned char *)rest->data;
    if (!is_fixed && rest->size >= 2 && !(bytes[0] & bytes[1] & 0x80)) { /* Nearly all are this short. */
        bool is_longer = bytes[0] & 0x80;
        *rest = (struct span){rest->data + 1 + is_longer, rest->size - 1 - is_longer};
        return is_longer ? (bytes[0] & 0x7fU) | (uint64_t)bytes[1] << 7 : bytes[0];
    }
    struct span copy = *rest; /* So that `rest` can stay in registers. */
    uint64_t number = outline_take_long(&copy, is_fixed);
    *rest = copy;
    return number;
}

static inline double outline_number(struct span *rest, bool is_real)
{
    uint64_t bits = outline_take(rest, is_real);
    double number = (double)(int64_t)bits;
    if (is_real)
        memcpy(&number, &bits, sizeof number);
    return number;
}

static inline bool outline_next(struct outline *o)
{
    if (!o->rest.size)
        return false;
    uint64_t head = outline_take(&o->rest, false), step = head >> OUTLINE_FLAG_BITS;
    o->function = (int64_t)((uint64_t)o->function + (step & 1 ? ~(step >> 1) : step >> 1));
    o->self = head & OUTLINE_SELF ? outline_number(&o->rest, head & OUTLINE_REAL) : 0;
    o->total = head & OUTLINE_TOTAL ? outline_number(&o->rest, head & OUTLINE_REAL) : o->self;
    o->calls = head & OUTLINE_CALLS ? outline_number(&o->rest, false) : 0;
    return true;
}

#endif
