/* What pprof's format leaves unsaid, and OpenTelemetry's after it. */
#ifndef INGEST_FORMATS_PPROF_CONVENTIONS_H
#define INGEST_FORMATS_PPROF_CONVENTIONS_H

#include "ingest/builder.h"

/* The file does not say how a metric was measured, but its period does. Units are in their standard spelling.
 */
void pprof_describe_sampling(struct metric_spec *spec, struct span period_unit, int64_t period);

/* Code without a name is named after its module. The name may be in `text`. */
struct span pprof_name_after(struct span module, struct buffer *text);

#endif
