/* What must come out alike from a recording and from its JSON. */
#ifndef INGEST_FORMATS_JFR_JAVA_H
#define INGEST_FORMATS_JFR_JAVA_H

#include "ingest/builder.h"

#include <inttypes.h>
#include <stdio.h>

#define JAVA_SAMPLE_EVENT "jdk.ExecutionSample"
#define JAVA_TRUNCATED "stacks that lack their root (raise -XX:FlightRecorderOptions:stackdepth)"
#define JAVA_NO_EVENTS "recordings with no " JAVA_SAMPLE_EVENT " event"

/* java/util/Map and get make java.util.Map.get. */
static inline void java_add_name(struct buffer *out, struct span class, struct span method)
{
    for (struct span part; method.size && span_next(&class, '/', &part);) {
        buffer_add(out, part);
        buffer_add_char(out, '.');
    }
    buffer_add(out, method.size ? method : span_of("[unknown]"));
}

/* An id of 0 is none. */
static inline uint32_t java_thread(struct builder *out, struct span java_name, struct span os_name,
                                   int64_t id)
{
    char number[24] = "";
    if (id)
        snprintf(number, sizeof number, "%" PRId64, id);
    return builder_known_thread(out, java_name.size ? java_name : os_name, span_of(number));
}

#endif
