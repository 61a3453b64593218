/* A series judged night by night, each night on what was known by then. So the replay of tomorrow's series
 * passes through today's, and a step is proven on one night for good, although later nights may date it
 * better or withdraw it. */
#ifndef QUERY_SERIES_STATISTICS_REPLAY_H
#define QUERY_SERIES_STATISTICS_REPLAY_H

#include "query/series/statistics/speed.h"

/* Noise cannot be told from fewer runs. */
enum { LEAST_EARLIER_RUNS = 3 };

/* In hindsight, a level has at least so many nights. */
enum { LEAST_FLAT = 3 };

enum standing {
    STANDING_TRIAL,     /* No night has followed the ones that proved it. */
    STANDING_CONFIRMED, /* One has, and agreed. */
    STANDING_OUTLIER,   /* The cost was back at once. */
    STANDING_DISSOLVED, /* Later nights left too little of it. */
};

/* A column's cost left its level. Costs are at the speed of the first night. */
struct step {
    size_t column;
    size_t first; /* the first night of the baseline */
    size_t onset; /* the first night off it */
    size_t until; /* the first night on the new level: the same, unless it crept */
    size_t end;   /* one past the nights that measure the new level */
    size_t proven;
    int direction;
    bool is_creep;
    bool is_dated; /* Its calls changed on that night, which leaves no doubt. */
    enum standing standing;
    struct test test;
    size_t previous; /* 1 + the index of the column's last standing step before it, or 0 */
};

/* What all of a night's columns share. */
struct pace {
    double factor;             /* its costs, divided by this, are at the speed of the first night */
    double quantum;            /* at that speed, as are the next four */
    double grain, usual_grain; /* against the night before; and over the last nights up to this */
    double least, basis;       /* as night_least and struct night have them */
    double unrest;             /* as in struct level */
    double spread, precision;  /* as in struct speed */
    double usual;              /* as in struct noise, from the nights up to this */
    double alike;              /* likewise */
    bool has_grain;
    size_t tests[2]; /* how many items, and how many groups, are large enough to raise an alarm */
};

enum mark {
    MARK_LEVEL = 1,    /* A level starts here. */
    MARK_OUTLIER = 2,  /* The night is in no level, but counts as noise. */
    MARK_LEFT_OUT = 4, /* It counts as nothing. */
    MARK_DECIDED = 8,  /* Someone has decided on the column's changes up to here. */
};

/* A column's present level, kept up from night to night. */
struct track {
    size_t start;         /* the level's first night */
    size_t oldest, count; /* the first night in the window, and how many count */
    double sum, mean;     /* over those */
    double anchors[2];    /* the means of its first LEAST_FLAT nights, and of its first window */
    double tried_drift;   /* how far from those it must be to be searched again */
    size_t nights;        /* in the whole level */
    double leaning[2];    /* how far the last nights lean down and up: a cumulative sum of deviates */
    size_t latest;        /* as `previous` */
};

struct replay {
    const struct grid *grid;
    const struct rules *rules;
    size_t count; /* of the nights that have been judged */
    struct pace *paces;
    struct track *tracks;
    unsigned char *marks; /* by night, then column */
    ARRAY(struct step) steps;
    double *room; /* two rows of items */
    struct point *points;
    struct grain_room *grain_room;
};

/* Free it after a failure too. Marks may be set before the first night. */
bool replay_start(const struct grid *grid, struct replay *out);
bool replay_night(struct replay *replay);
void replay_free(struct replay *replay);

/* Whether enough runs came before the night for it to be judged. */
bool replay_can_judge(const struct replay *replay, size_t night);

/* Whether it is the first night, or the first after a gap. No change is seen across one. */
static inline bool replay_starts_afresh(const struct replay *replay, size_t night)
{
    const struct night *nights = replay->grid->nights->all.items;
    return !night || nights[night].gaps != nights[night - 1].gaps;
}

static inline unsigned char *replay_mark(const struct replay *replay, size_t night, size_t column)
{
    return &replay->marks[night * replay->grid->columns.count + column];
}

static inline bool replay_counts(const struct replay *replay, size_t night, size_t column)
{
    return !(*replay_mark(replay, night, column) & (MARK_OUTLIER | MARK_LEFT_OUT));
}

/* Whether the column is the machine's speed itself, and so is taken as measured. */
static inline bool replay_is_machine(const struct replay *replay, size_t column)
{
    return replay->rules->is_scaled && column == grid_run_column(replay->grid);
}

static inline double replay_cost(const struct replay *replay, size_t night, size_t column)
{
    double cost = grid_row(replay->grid, night)[column];
    return replay_is_machine(replay, column) ? cost : cost / replay->paces[night].factor;
}

static inline struct step *replay_step(const struct replay *replay, size_t number)
{
    return number ? &replay->steps.items[number - 1] : NULL;
}

/* ---- Levels and their tests (levels.c) ---- */

/* The mean of the nights from `first` to before `end` that count. It has no nights if there are none. */
struct level level_over(const struct replay *replay, size_t column, size_t first, size_t end);

/* Where the window before `end` starts. It goes no further back than the level does. */
size_t window_start(const struct replay *replay, size_t column, size_t end);

/* What the nights before `end` say of the noise, for a change in that direction. */
struct noise noise_before(const struct replay *replay, size_t column, size_t end, int direction);

/* Fills in the step's `first`, `direction` and `test`, from its column, onset, until and end. */
void step_measure(const struct replay *replay, struct step *step);

/* What a change is a share of: the usual run before the step, or the case. */
double step_basis(const struct replay *replay, const struct step *step);

/* Sets `*holds` if a step over several nights passes its test also when the machine's speed and the spread
 * are measured between just those nights and the baseline. */
bool step_holds_against_peers(const struct replay *replay, const struct step *step, bool *holds);

/* Makes it the column's latest, and starts a level at `start`. */
bool step_add(struct replay *replay, struct step step, size_t start);

/* Works a column's track out again, after its marks have changed. */
void track_rebuild(struct replay *replay, size_t column);

/* Whether a level is the earlier one again, after a step. */
bool has_returned(struct test step, struct level later);

/* ---- The ways to a step. Each looks at the column's latest night. ---- */

bool seek_in_counts(struct replay *replay, size_t column);          /* counts.c */
bool seek_step(struct replay *replay, size_t column, double least); /* steps.c */
void review_step(struct replay *replay, size_t column);
void settle_step(struct replay *replay, size_t column);
bool seek_creep(struct replay *replay, size_t column); /* creep.c */

/* Adds a proven step; or, if a slope fits its nights better, adds it as creep or makes it more of the
 * last. */
bool add_step_or_creep(struct replay *replay, struct step step);

/* Lets creep that has been proven end where it does. */
void finish_creep(struct replay *replay, struct step *step);

/* A night of a column, with sums over the points before it. */
struct point {
    size_t night;
    double roots, moments, squares; /* `moments` is of index times root */
};

/* Lists the nights from `first` to before `end` that count, and one more point for the last sums. The roots
 * are on the scale on which the usual noise is 1. */
size_t list_points(const struct replay *replay, size_t column, size_t first, size_t end);

#endif
