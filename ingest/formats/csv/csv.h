/* For readers whose files a table can resemble. */
#ifndef INGEST_FORMATS_CSV_CSV_H
#define INGEST_FORMATS_CSV_CSV_H

#include "schema/support/span.h"

/* Whether a file starts with the header of a CSV profile, and has numbers below it. */
bool csv_is_profile(struct span head);

#endif
