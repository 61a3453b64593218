/* The two outputs of cube_dump that together make a report: its structure, and its values. */
#ifndef INGEST_FORMATS_CUBE_DUMP_H
#define INGEST_FORMATS_CUBE_DUMP_H

#include "ingest/formats/cube/report.h"

#define CUBE_DUMP_HOW                                                                                        \
    "save 'cube_dump -w X.cubex' and 'cube_dump -m all -c all -z excl -s csv2 X.cubex', and import both "    \
    "with "                                                                                                  \
    "--combine"

/* dump_structure.c: the text of `cube_dump -w`. Reading it declares all but the metrics. */
bool cube_is_dump_structure(struct span head);
bool cube_read_dump_structure(struct cube_report *r, struct input *in, struct error *err);

/* dump_values.c: the text of `cube_dump -s csv2`. Reading it declares the metrics that it has. */
bool cube_is_dump_values(struct span head);
bool cube_read_dump_values(struct cube_report *r, struct input *in, struct error *err);

#endif
