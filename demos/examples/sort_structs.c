/* Sort an array of structs, in place of qsort: say where the key lies, and write no comparison. */
#include "example.h"

typedef struct star {
    uint32_t number;
    float mass;
    float position[3];
} star;

enum { STARS = 100000 };
static star stars[STARS], expected[STARS];

/* What qsort needs for the same result. adl's sort is stable, so it needs no second key. */
static int heavier_first(const void *left, const void *right) {
    const star *a = left, *b = right;
    if (a->mass != b->mass) return a->mass > b->mass ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

int main(void) {
    for (uint32_t i = 0; i < STARS; i++) {
        stars[i] = expected[i] = (star){.number = i, .mass = (float)random_below(15000) / 100};
    }

    must(adl_sort_array(NULL, stars, STARS, ADL_RECORD(sizeof(star)),
                        ADL_SORT(.key_type = ADL_F32, .key_offset = offsetof(star, mass),
                                 .flags = ADL_DESCENDING)));

    qsort(expected, STARS, sizeof(star), heavier_first);
    for (size_t i = 0; i < STARS; i++) {
        expect(heavier_first(&stars[i], &expected[i]) == 0, "the order is not qsort's");
    }
    printf("The heaviest of %d stars is number %u, at %.2f suns.\n", STARS, stars[0].number,
           stars[0].mass);
    return 0;
}
