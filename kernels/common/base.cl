/* What every program starts from. The host sets these for all of them:
 *
 *   THREADS             the size of a work-group
 *   WIDE                1 if indices need 64 bits
 *   ON_CPU              1 if the device is a CPU, whichever row it runs
 *   WARP_SIZE, and one of WARP_PTX, WARP_SUBGROUP and WARP_LOCAL: see warp.cl
 *   COMPUTE_CAPABILITY  NVIDIA's, as 90 for 9.0; elsewhere 0
 *   CAPPED_REGISTERS    set if the compiler was told how many registers it may use */
#pragma once

#if !defined(THREADS) || !defined(WIDE) || !defined(ON_CPU) || !defined(WARP_SIZE)
#error "THREADS, WIDE, ON_CPU and WARP_SIZE must be defined"
#endif
#ifndef __ENDIAN_LITTLE__
#error "adl's kernels need a little-endian device"
#endif

#if WIDE
typedef ulong index_t;
#else
typedef uint index_t;
#endif

#define INLINE static inline __attribute__((always_inline))

/* A GPU keeps an array in registers only if the loops over it are unrolled. A CPU gains nothing,
 * and takes far longer to compile a barrier that stands many times. */
#if ON_CPU
#define UNROLL _Pragma("unroll 1")
#else
#define UNROLL _Pragma("unroll")
#endif

/* Unless told, compilers copy a loop's body several times. Where that gains nothing, it only makes
 * the first call slower. */
#define NO_UNROLL _Pragma("unroll 1")

#if defined(WARP_SUBGROUP) && defined(cl_intel_required_subgroup_size) && THREADS > 1
#define SUBGROUP_SHAPE __attribute__((intel_reqd_sub_group_size(WARP_SIZE)))
#else
#define SUBGROUP_SHAPE
#endif

/* NVIDIA's compiler ignores a cap on registers for a kernel that requires its group size. */
#ifdef CAPPED_REGISTERS
#define KERNEL kernel
#elif ON_CPU && THREADS > 1
/* A GPU's kernel on a CPU compiles sooner when it is kept small, and runs no slower. With minsize
 * in place of cold, PoCL 7.1 crashes. */
#define KERNEL kernel __attribute__((reqd_work_group_size(THREADS, 1, 1), cold)) SUBGROUP_SHAPE
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) SUBGROUP_SHAPE
#endif

/* The unsigned type of 1, 2, 4, 8 or 16 bytes. */
#define BITS_OF_SIZE(bytes) BITS_OF_SIZE_(bytes)
#define BITS_OF_SIZE_(bytes) BITS_##bytes
#define BITS_1 uchar
#define BITS_2 ushort
#define BITS_4 uint
#define BITS_8 ulong
#define BITS_16 uint4

/* The parameters for adl_arg_span, and the address of that span's first element. */
#define SPAN(type, name) global type *name##_base, ulong name##_first
#define START(name) (name##_base + name##_first)
#define PRESENT(name) (name##_base != 0)

/* A span of U32, I32, U64 or I64, whichever the caller chose: ADL_INDICES_ARGS on the host. */
typedef struct {
    global uint *words; /* null if the span is absent */
    uint wide, is_signed;
} index_span;

/* Bit 0 of the form is set for 64 bits, and bit 1 for a sign. */
#define INDICES(name) SPAN(uint, name), uint name##_form
#define INDEX_SPAN(name) make_index_span(name##_base, name##_first, name##_form)

INLINE index_span make_index_span(global uint *base, ulong first, uint form) {
    const index_span span = {base + (first << (form & 1)), form & 1, form >> 1};
    return span;
}

/* A negative one comes out greater than any span's length. */
INLINE ulong load_index(index_span span, ulong at) {
    if (span.wide) return ((global ulong *)span.words)[at];
    const uint word = span.words[at];
    return span.is_signed ? (ulong)(int)word : word;
}

/* A negative one is 0. */
INLINE ulong load_count(index_span span, ulong at) {
    const ulong count = load_index(span, at);
    return span.is_signed && (long)count < 0 ? 0 : count;
}

INLINE void store_index(index_span span, ulong at, ulong value) {
    if (span.wide) {
        ((global ulong *)span.words)[at] = value;
    } else {
        span.words[at] = (uint)value;
    }
}

/* Writes a span of one, and saturates. */
INLINE void store_total(index_span span, ulong total) {
    store_index(span, 0, min(total, (span.wide ? ULONG_MAX : UINT_MAX) >> span.is_signed));
}

/* How many elements a call covers: ADL_LENGTH_ARGS on the host. */
#define LENGTH_PARAMETERS INDICES(limit), ulong capacity
#define LENGTH                                                                                     \
    ((index_t)(PRESENT(limit) ? min(capacity, load_count(INDEX_SPAN(limit), 0)) : capacity))

INLINE index_t ceil_div(index_t count, index_t by) {
    return (count + by - 1) / by;
}

/* If a branch follows a barrier directly, PoCL (3.1 to 7.1) may take it one way for the whole
 * group. This stands between the two. */
INLINE void after_barrier(void) {
#if ON_CPU && THREADS > 1
    volatile bool passed = true;
    (void)passed;
#endif
}

INLINE void local_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
    after_barrier();
}

/* Orders the group's accesses to global memory too. Intel's compiler has a function of this name.
 */
#define global_barrier() (barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), after_barrier())

/* Ends code with barriers that a whole group may skip or repeat, as after an early return. Without
 * a barrier there, PoCL lets the first work-item decide the last branches for all. */
INLINE void end_of_branch(void) {
    if (ON_CPU) local_barrier();
}
