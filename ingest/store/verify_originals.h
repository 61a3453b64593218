/* The part of a verification that has to unpack files. */
#ifndef INGEST_STORE_VERIFY_ORIGINALS_H
#define INGEST_STORE_VERIFY_ORIGINALS_H

#include "schema/verify/verify.h"

/* Follows verify_tables. False only if the checks could not be made. */
bool verify_originals(struct verification *v, struct error *err);

#endif
