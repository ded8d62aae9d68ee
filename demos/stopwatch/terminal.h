/* The stopwatch at a terminal: a prompt, history and completion. */
#ifndef STOPWATCH_TERMINAL_H
#define STOPWATCH_TERMINAL_H

#include <adl/stopwatch.h>

/* Runs commands until quit or Ctrl-D. False if the editor cannot start. */
bool run_terminal(adl_stopwatch *stopwatch);

#endif
