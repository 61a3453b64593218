/* The two sides of a comparison. */
#ifndef QUERY_SERIES_STATISTICS_SIDE_H
#define QUERY_SERIES_STATISTICS_SIDE_H

enum side { BASE, NEW, SIDES };

#endif
