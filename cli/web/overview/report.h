/* The nightly report. */
#ifndef CLI_WEB_OVERVIEW_REPORT_H
#define CLI_WEB_OVERVIEW_REPORT_H

#include "cli/call.h"

/* Adds the whole file that a call of `report` asks for. */
bool report_write(struct call *call, struct buffer *out, struct error *err);

#endif
