#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int pending;

static void note_interrupt(int number) {
    pending = number;
    signal(number, SIG_DFL);
}

void catch_interrupts(void) {
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
}

int pending_interrupt(void) {
    return pending;
}
