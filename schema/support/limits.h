/* The largest input that profdb accepts. docs/limits.md gives the same figures to users. */
#ifndef SCHEMA_SUPPORT_LIMITS_H
#define SCHEMA_SUPPORT_LIMITS_H

#include <stdint.h>

#define LIMIT_STACK_DEPTH 1000000
#define LIMIT_NAME_BYTES (INT64_C(1) << 20)
#define LIMIT_MANGLED_BYTES 65536 /* A longer name is not refused, but stays mangled. */
#define LIMIT_LINE_BYTES (INT64_C(64) << 20)
#define LIMIT_NESTING 200000    /* JSON and XML; old V8 profiles and CUBE nest once or twice for each frame */
#define LIMIT_OVERLAPS 10000000 /* times that a slice of a trace outlasts one that began before it */
#define LIMIT_SUPPRESSIONS 1000 /* of leaks, in a file of heaptrack */
#define LIMIT_METRICS 1000
#define LIMIT_CSV_COLUMNS 2000
#define LIMIT_ROWS 500000000                   /* of each kind in one run: nodes, stacks, samples, calls */
#define LIMIT_STREAM_BYTES (INT64_C(64) << 30) /* after decompression */
#define LIMIT_LOADED_BYTES (INT64_C(8) << 30)  /* the same, for binary formats, which are read whole */

#endif
