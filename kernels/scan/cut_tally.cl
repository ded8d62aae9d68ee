/* The tally of elements that are cut into stretches, each of which combines by itself. */
#pragma once
#include "scan/operator.cl"

typedef struct {
    operand_t open; /* the elements since the last cut */
#if VALUE_BYTES % 4 && !WITH_INDEX
    uchar gap[4 - VALUE_BYTES % 4];
#endif
    value_counter cuts;
} tally_t;

INLINE tally_t empty_tally(void) {
    return (tally_t){empty_operand(), .cuts = 0};
}

INLINE tally_t join_tallies(tally_t a, tally_t b) {
    return (tally_t){b.cuts ? b.open : join_operands(a.open, b.open), .cuts = a.cuts + b.cuts};
}

INLINE void cut_tally(tally_t *tally) {
    tally->open = empty_operand();
    tally->cuts++;
}

INLINE void extend_tally(tally_t *tally, operand_t operand) {
    tally->open = join_operands(tally->open, operand);
}
