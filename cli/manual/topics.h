/* The texts of the help that belong to no one command. */
#ifndef CLI_MANUAL_TOPICS_H
#define CLI_MANUAL_TOPICS_H

#include "cli/command.h"

/* A list of terms ends with one that has no name. */
struct term {
    const char *name, *meaning;
};

/* Its parts are shown in this order. All but the first three may be left out. */
struct topic {
    const char *name, *title, *opening;
    const struct term *terms;
    const struct option *options;
    bool lists_readers;
    const char *closing, *examples;
};

/* Ends with one that has no name. */
extern const struct topic topics[];

extern const char profdb_purpose[];
extern const struct term first_steps[];

#endif
