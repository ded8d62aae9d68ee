/* The speeds that adl holds itself to, which `adl-bench report` measures. */
#ifndef BENCH_GOALS_H
#define BENCH_GOALS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum goal_kind {
    SPEEDUP,      /* the rival's time over ours */
    SHARE,        /* the same, shown as a percentage of the rival's rate */
    SECOND_START, /* the most seconds that a first sort may take, with its kernels cached */
} goal_kind;

typedef struct goal {
    const char *name; /* if the command runs several sizes, each is a line, and ends its name */
    const char *arguments; /* of adl-bench, separated by spaces */
    const char *rival;
    double must, aim; /* an aim of 0 is none */
    goal_kind kind;
    bool takes_input;
    bool on_two_cores;
    const char *environment; /* separated by spaces; if set, it runs in a process of its own */
    double must_on_h200;     /* where that differs */
} goal;

extern const goal GOALS[];
extern const size_t GOAL_COUNT;

#endif
