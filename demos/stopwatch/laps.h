/* A stopwatch's laps, for people and for spreadsheets. */
#ifndef STOPWATCH_LAPS_H
#define STOPWATCH_LAPS_H

#include <adl/stopwatch.h>

adl_status print_laps(adl_stopwatch *stopwatch);

/* Writes them as CSV. */
adl_status save_laps(adl_stopwatch *stopwatch, const char *path);

#endif
