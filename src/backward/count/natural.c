#include "backward/count/natural.h"

#include "base/minmax.h"

#include <math.h>
#include <string.h>

static size_t significant(const mp_limb_t *limbs, size_t size) {
    return (efil_bit_length(limbs, size) + 63) / 64;
}

/* Makes room to add a number of `size` limbs without a carry out of the top. */
static efil_status make_room(efil_natural *sum, size_t size, efil_job *job) {
    if (sum->size > size && !sum->limbs[sum->size - 1]) return EFIL_OK;
    size_t wider = efil_max(sum->size, size) + 2;
    mp_limb_t *limbs = efil_resize(job, sum->limbs, wider, sizeof *limbs);
    if (!limbs) return efil_failure(job);
    *sum = (efil_natural){limbs, wider};
    return EFIL_OK;
}

efil_status efil_natural_add(efil_natural *sum, const mp_limb_t *limbs, size_t size, efil_job *job) {
    return efil_natural_add_product(sum, limbs, size, &(mp_limb_t){1}, 1, job);
}

efil_status efil_natural_add_product(efil_natural *sum, const mp_limb_t *a, size_t a_size, const mp_limb_t *b,
                                     size_t b_size, efil_job *job) {
    a_size = significant(a, a_size);
    b_size = significant(b, b_size);
    EFIL_TRY(make_room(sum, a_size + b_size, job));
    for (size_t i = 0; i < b_size && a_size; i++) {
        mp_limb_t *low = sum->limbs + i, carry = mpn_addmul_1(low, a, (mp_size_t)a_size, b[i]);
        mpn_add_1(low + a_size, low + a_size, (mp_size_t)(sum->size - i - a_size), carry);
    }
    return EFIL_OK;
}

efil_status efil_natural_add_shifted(efil_natural *sum, __uint128_t value, size_t bits, efil_job *job) {
    mp_limb_t limbs[3] = {(mp_limb_t)value, (mp_limb_t)(value >> 64)};
    if (bits % 64) mpn_lshift(limbs, limbs, 3, (unsigned)(bits % 64));
    EFIL_TRY(make_room(sum, bits / 64 + 3, job));
    mpn_add(sum->limbs + bits / 64, sum->limbs + bits / 64, (mp_size_t)(sum->size - bits / 64), limbs, 3);
    return EFIL_OK;
}

efil_status efil_natural_add_wide_sum(efil_natural *sum, efil_wide_sum value, size_t bits, efil_job *job) {
    EFIL_TRY(efil_natural_add_shifted(sum, value.low, bits, job));
    return value.high ? efil_natural_add_shifted(sum, value.high, bits + 64, job) : EFIL_OK;
}

efil_status efil_natural_add_bytes(efil_natural *sum, const void *bytes, size_t size, efil_job *job) {
    for (size_t at = 0; at + sizeof(mp_limb_t) <= size; at += sizeof(mp_limb_t)) {
        mp_limb_t limb;
        memcpy(&limb, (const char *)bytes + at, sizeof limb);
        EFIL_TRY(efil_natural_add_shifted(sum, limb, 8 * at, job));
    }
    return EFIL_OK;
}

static uint64_t residue_of(const efil_natural *number, uint32_t prime) {
    return number->size ? mpn_mod_1(number->limbs, (mp_size_t)number->size, prime) : 0;
}

static uint64_t inverse_of(uint64_t value, uint32_t prime) {
    uint64_t inverse = 1;
    for (uint32_t exponent = prime - 2; exponent; exponent >>= 1, value = value * value % prime)
        if (exponent & 1) inverse = inverse * value % prime;
    return inverse;
}

efil_status efil_natural_lift(efil_natural *number, efil_natural *product, const efil_natural *congruent,
                              uint32_t prime, efil_job *job) {
    uint64_t missing = (residue_of(congruent, prime) + prime - residue_of(number, prime)) % prime;
    mp_limb_t multiple = missing * inverse_of(residue_of(product, prime), prime) % prime;
    EFIL_TRY(efil_natural_add_product(number, product->limbs, product->size, &multiple, 1, job));
    EFIL_TRY(make_room(product, 0, job));
    mpn_mul_1(product->limbs, product->limbs, (mp_size_t)product->size, prime);
    return EFIL_OK;
}

/* mpn_get_str would be quicker on huge numbers, but it allocates, and aborts if it cannot. */
efil_status efil_natural_format(const efil_natural *number, efil_bytes *text, efil_job *job) {
    enum { DIGITS = 19 };
    size_t size = significant(number->limbs, number->size), room = 20 * size + DIGITS;
    EFIL_TRY(efil_bytes_reserve(text, room, job));
    mp_limb_t *rest = efil_alloc(job, size + 1, sizeof *rest);
    if (!rest) return efil_failure(job);
    if (size) memcpy(rest, number->limbs, size * sizeof *rest);
    char *start = text->data + text->size, *end = start + room, *first = end;
    do {
        mp_limb_t digits = mpn_divrem_1(rest, 0, rest, size ? (mp_size_t)size : 1, 10000000000000000000U);
        for (int i = 0; i < DIGITS; i++, digits /= 10) *--first = (char)('0' + digits % 10);
    } while ((size = significant(rest, size)));
    efil_release(job, rest);
    while (first + 1 < end && *first == '0') first++;
    memmove(start, first, (size_t)(end - first));
    text->size += (size_t)(end - first);
    text->data[text->size] = '\0';
    return EFIL_OK;
}

double efil_natural_log2(const efil_natural *number) {
    size_t size = significant(number->limbs, number->size);
    if (!size) return -INFINITY;
    double below = size > 1 ? 0x1p-64 * (double)number->limbs[size - 2] : 0;
    return log2((double)number->limbs[size - 1] + below) + 64 * (double)(size - 1);
}

void efil_natural_free(efil_natural *number, efil_job *job) {
    efil_release(job, number->limbs);
    *number = (efil_natural){0};
}
