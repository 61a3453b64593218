/* The frames of an inverted flame graph. Both sides climb from their leaves together, so a path that is wide
 * on one has its true cost on the other, and a narrow one is never followed. */
#ifndef QUERY_PICTURES_INVERSION_H
#define QUERY_PICTURES_INVERSION_H

#include "query/pictures/flame.h"

/* All zeros is empty. */
struct inversion {
    ARRAY(struct upright_node) nodes; /* of both sides, from 1 */
    ARRAY(struct climber) climbers;
    ARRAY(struct party) waiting; /* a heap, with the widest first */
};

/* Reads the open scope's tree. `functions` leads from a function's id to its number in the flame graph. */
bool inversion_add_side(struct inversion *inversion, struct query *q, enum picture_side side,
                        const struct map *functions, struct error *err);

/* Gives the flame graph the frames that cost at least `least` on some side. `is_cut` if there are too many.
 */
bool inversion_make_frames(struct inversion *inversion, const double least[PICTURE_SIDES],
                           struct flame *flame, bool *is_cut, struct error *err);

void inversion_free(struct inversion *v);

#endif
