/* Lets Ctrl-C end a run in good order, with its trace complete. A second one ends it at once. */
#ifndef OVERLAY_INTERRUPT_H
#define OVERLAY_INTERRUPT_H

void catch_interrupts(void);

/* The signal that has asked the program to end, or 0. */
int pending_interrupt(void);

#endif
