#include "support/combining.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_record(adl_type type) {
    return type > ADL_F64;
}

static bool is_float(adl_type type) {
    return type == ADL_F16 || type == ADL_BF16 || type == ADL_F32 || type == ADL_F64;
}

static bool is_signed(adl_type type) {
    return type == ADL_I8 || type == ADL_I16 || type == ADL_I32 || type == ADL_I64;
}

const char *record_text(combining how, const char *text) {
    return is_record(how.in) ? text : NULL;
}

const char *record_source(combining how) {
    static char source[400];
    (void)snprintf(source, sizeof source,
                   "typedef struct { uchar scale, shifts[%zu]; } element;\n"
                   "element compose(element a, element b) {\n"
                   "    for (uint i = 0; i < sizeof a.shifts; i++)\n"
                   "        b.shifts[i] += a.shifts[i] * b.scale;\n"
                   "    b.scale *= a.scale;\n"
                   "    return b;\n"
                   "}",
                   adl_type_size(how.in) - 1);
    return record_text(how, source);
}

bool device_combines(combining how) {
    return adl_device_describe(test_device())->has_doubles ||
           (how.in != ADL_F64 && how.out != ADL_F64);
}

static uint64_t sign_bit(adl_type type) {
    return (uint64_t)1 << (8 * adl_type_size(type) - 1);
}

/* The low bits of `bits` as a number of `type`, widened to 64 bits. */
static uint64_t as_integer(adl_type type, uint64_t bits) {
    const uint64_t sign = sign_bit(type);
    bits &= 2 * sign - 1;
    return is_signed(type) ? (bits ^ sign) - sign : bits;
}

static int fraction_bits(adl_type type) {
    return type == ADL_F16 ? 10 : type == ADL_BF16 ? 7 : type == ADL_F32 ? 23 : 52;
}

static int exponent_bias(adl_type type) {
    return type == ADL_F16 ? 15 : type == ADL_F64 ? 1023 : 127;
}

/* For zero, infinity and normal numbers. */
static uint64_t float_bits(adl_type type, double value) {
    const int fraction = fraction_bits(type);
    const uint64_t sign = value < 0 ? sign_bit(type) : 0;
    if (value == 0) return 0;
    if (isinf(value)) return sign | (uint64_t)(2 * exponent_bias(type) + 1) << fraction;
    const int exponent = ilogb(value);
    const uint64_t digits = (uint64_t)nearbyint(ldexp(fabs(value), fraction - exponent));
    return sign | (((uint64_t)(exponent + exponent_bias(type) - 1) << fraction) + digits);
}

static double real_value(adl_type type, uint64_t bits) {
    if (is_signed(type)) return (double)(int64_t)as_integer(type, bits);
    if (!is_float(type) || bits == 0) return (double)bits;
    const int fraction = fraction_bits(type);
    const uint64_t one = (uint64_t)1 << fraction;
    const int exponent = (int)((bits & ~sign_bit(type)) >> fraction) - exponent_bias(type);
    return ldexp((double)(one | bits % one), exponent - fraction) *
           (bits & sign_bit(type) ? -1 : 1);
}

void *random_operands(combining how, size_t count, uint64_t *seed) {
    const size_t size = adl_type_size(how.in);
    uint8_t *bytes = allocate(count, size);
    random_bytes(seed, bytes, count * size);
    const uint64_t spread = how.op == ADL_SUM ? 9 : 50001;
    for (size_t i = 0; i < count && (is_record(how.in) || is_float(how.in)); i++) {
        if (is_record(how.in)) {
            bytes[i * size] |= 1;
            continue;
        }
        const int64_t value = (int64_t)(random_next(seed) % spread) - (int64_t)(spread / 2);
        const uint64_t bits = float_bits(how.in, (double)value);
        memcpy(bytes + i * size, &bits, size);
    }
    return bytes;
}

running_total start_total(combining how) {
    running_total total = {.index = UINT64_MAX, .record = {1}};
    if (how.op == ADL_SUM) return total;
    const uint64_t least = is_signed(how.out) ? sign_bit(how.out) : 0;
    total.integer = as_integer(how.out, how.op == ADL_MAX ? least : least - 1);
    total.real = how.op == ADL_MAX ? -INFINITY : INFINITY;
    return total;
}

static void compose(uint8_t *total, const uint8_t *next, size_t size) {
    for (size_t i = 1; i < size; i++) total[i] = (uint8_t)(total[i] * next[0] + next[i]);
    total[0] = (uint8_t)(total[0] * next[0]);
}

void add_to_total(combining how, running_total *total, const void *inputs, size_t index) {
    const size_t size = adl_type_size(how.in);
    const uint8_t *input = (const uint8_t *)inputs + index * size;
    if (is_record(how.in)) {
        compose(total->record, input, size);
        return;
    }
    uint64_t bits = 0;
    memcpy(&bits, input, size);
    const uint64_t integer = as_integer(how.out, as_integer(how.in, bits));
    const double real = is_float(how.out) ? real_value(how.in, bits) : 0;
    if (how.op == ADL_SUM) {
        total->integer += integer;
        total->real += real;
        return;
    }
    const uint64_t flip = is_signed(how.out) ? sign_bit(ADL_I64) : 0;
    const bool equal = is_float(how.out) ? real == total->real : integer == total->integer;
    const bool less =
        is_float(how.out) ? real < total->real : (integer ^ flip) < (total->integer ^ flip);
    if (total->index == UINT64_MAX || (!equal && less == (how.op == ADL_MIN))) {
        total->index = index;
        total->integer = integer;
        total->real = real;
    }
}

void store_total(combining how, const running_total *total, void *outputs, size_t index) {
    const size_t size = adl_type_size(how.out);
    const uint64_t bits = is_float(how.out) ? float_bits(how.out, total->real) : total->integer;
    memcpy((uint8_t *)outputs + index * size,
           is_record(how.out) ? (const void *)total->record : &bits, size);
}
