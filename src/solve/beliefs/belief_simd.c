/* A group is 16 floats on every instruction set, and sums keep one order, so all give the same bits. */
#include "solve/beliefs/belief.h"

#include "base/vector.h"

#if EFIL_VECTOR_BITS == 512 && defined(__AVX512F__)
#define LANE_BITS 4
#define EACH_LANE(f, ...)                                                                                    \
    FOUR(f, 0, __VA_ARGS__), FOUR(f, 4, __VA_ARGS__), FOUR(f, 8, __VA_ARGS__), FOUR(f, 12, __VA_ARGS__)
#elif EFIL_VECTOR_BITS >= 256
#define LANE_BITS 3
#define EACH_LANE(f, ...) FOUR(f, 0, __VA_ARGS__), FOUR(f, 4, __VA_ARGS__)
#else
#define LANE_BITS 2
#define EACH_LANE(f, ...) FOUR(f, 0, __VA_ARGS__)
#endif
#define FOUR(f, i, ...)                                                                                      \
    f(i, __VA_ARGS__), f((i) + 1, __VA_ARGS__), f((i) + 2, __VA_ARGS__), f((i) + 3, __VA_ARGS__)

enum { LANES = 1 << LANE_BITS, PARTS = 16 / LANES };
typedef float floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t integers __attribute__((vector_size(4 * LANES)));
typedef struct __attribute__((may_alias)) group {
    floats part[PARTS];
} group;

/* A message sums to SCALE, and rules nothing out for good. */
static const float SCALE = 16, FLOOR = 1e-6F, TINY = 1e-30F;

#define UNROLLED _Pragma("GCC unroll 16")
/* The group whose part p is given by an expression. */
#define GROUP(expression)                                                                                    \
    __extension__({                                                                                          \
        group made;                                                                                          \
        UNROLLED for (int p = 0; p < PARTS; p++) made.part[p] = (expression);                                \
        made;                                                                                                \
    })

EFIL_INLINE group plus(group a, group b) { return GROUP(a.part[p] + b.part[p]); }
EFIL_INLINE group times(group a, group b) { return GROUP(a.part[p] * b.part[p]); }
EFIL_INLINE group over(group a, group b) { return GROUP(a.part[p] / b.part[p]); }
EFIL_INLINE group scaled(group a, float factor) { return GROUP(a.part[p] * factor); }
EFIL_INLINE group raised(group a, float floor) { return GROUP(a.part[p] + floor); }
EFIL_INLINE float weight_at(group a, int place) { return a.part[place / LANES][place % LANES]; }

#define SOURCE(lane, bit, value)                                                                             \
    (((lane) >> (bit)&1) * LANES + (((lane) & ~(1 << (bit))) | (value) << (bit)) % LANES)
#define HALVES(a, b, bit, value) __builtin_shufflevector(a, b, EACH_LANE(SOURCE, bit, value))

EFIL_INLINE floats halves_of_part(floats a, floats b, int bit, int value) {
    if (bit == 0) return value ? HALVES(a, b, 0, 1) : HALVES(a, b, 0, 0);
    if (bit == 1) return value ? HALVES(a, b, 1, 1) : HALVES(a, b, 1, 0);
    if (bit == 2) return value ? HALVES(a, b, 2, 1) : HALVES(a, b, 2, 0);
    return value ? HALVES(a, b, 3, 1) : HALVES(a, b, 3, 0);
}

/* The only shuffle: the weights of a and b whose place has this value in one bit. That bit then tells a's
 * from b's. */
EFIL_INLINE group halves(group a, group b, int bit, int value) {
    if (bit < LANE_BITS) return GROUP(halves_of_part(a.part[p], b.part[p], bit, value));
    int mask = 1 << bit >> LANE_BITS;
    return GROUP(p & mask ? b.part[value ? p : p & ~mask] : a.part[value ? p | mask : p]);
}

EFIL_INLINE group spread(group a, int bit, int value) { return halves(a, a, bit, value); }
EFIL_INLINE group sum_out(group a, group b, int bit) {
    return plus(halves(a, b, bit, 0), halves(a, b, bit, 1));
}

/* The sums of four groups, at places 0, 4, 8 and 12. */
EFIL_INLINE group totals(group a, group b, group c, group d) {
    group sums = sum_out(sum_out(a, c, 3), sum_out(b, d, 3), 2);
    sums = sum_out(sums, sums, 1);
    return sum_out(sums, sums, 0);
}

/* To within 1%. A float's bits, read as an integer, are its logarithm drawn with straight lines between the
 * powers of two; a parabola bends each of them, on the way there and on the way back. */
EFIL_INLINE floats rough_power(floats base, float exponent) {
    const int32_t one = 0x3F800000, fraction_bits = 0x7FFFFF;
    const float bend = 0.3448F / (1 << 23), unit = 1 << 23;
    floats fraction = __builtin_convertvector((integers)base & fraction_bits, floats);
    floats logarithm =
        __builtin_convertvector((integers)base - one, floats) + bend * fraction * (unit - fraction);
    integers power = __builtin_convertvector(logarithm * exponent, integers) + one;
    fraction = __builtin_convertvector(power & fraction_bits, floats);
    return (floats)(power - __builtin_convertvector(bend * fraction * (unit - fraction), integers));
}

/* The belief for one state of the centre, summed over the two corners that each side lacks. What gives each
 * result is added to `results`, unless that is known. */
EFIL_INLINE void sum_belief(const efil_turn *turn, bool known, int centre, group sums[EFIL_SIDES][4],
                            group results[2]) {
    const group *dead = (const group *)(known ? turn->known : turn->prior->weights[0]) + 16 * centre;
    const group *live = (const group *)turn->prior->weights[1] + 16 * centre;
    group in[EFIL_SIDES][4];
    UNROLLED for (int side = 0; side < EFIL_SIDES; side++) UNROLLED for (int i = 0; i < 4; i++) {
        in[side][i] = spread(((const group *)&turn->in[side])[i], side ^ 1, centre);
        if (centre && side == EFIL_NORTH) in[side][i] = scaled(in[side][i], turn->centre_odds);
    }
    UNROLLED for (int ne = 0; ne < 2; ne++) UNROLLED for (int sw = 0; sw < 2; sw++) {
        group beliefs[2][2];
        UNROLLED for (int nw = 0; nw < 2; nw++) UNROLLED for (int se = 0; se < 2; se++) {
            int corners = 8 * nw + 4 * ne + 2 * sw + se;
            group heard = times(times(in[EFIL_NORTH][2 * nw + ne], in[EFIL_WEST][2 * nw + sw]),
                                times(in[EFIL_SOUTH][2 * sw + se], in[EFIL_EAST][2 * ne + se]));
            beliefs[nw][se] = times(heard, dead[corners]);
            if (known) continue;
            group living = times(heard, live[corners]);
            results[1] = plus(results[1], living);
            results[0] = plus(results[0], beliefs[nw][se]);
            beliefs[nw][se] = plus(beliefs[nw][se], scaled(living, turn->result_odds));
        }
        UNROLLED for (int i = 0; i < 2; i++) {
            group upper = plus(beliefs[i][0], beliefs[i][1]), lower = plus(beliefs[0][i], beliefs[1][i]);
            group *north = &sums[EFIL_NORTH][2 * i + ne], *west = &sums[EFIL_WEST][2 * i + sw];
            group *south = &sums[EFIL_SOUTH][2 * sw + i], *east = &sums[EFIL_EAST][2 * ne + i];
            *north = sw ? plus(*north, upper) : upper;
            *west = ne ? plus(*west, upper) : upper;
            *south = ne ? plus(*south, lower) : lower;
            *east = sw ? plus(*east, lower) : lower;
        }
    }
}

/* Divides the messages by the corners' roots. The belief sums to 1 / scale. */
EFIL_INLINE void correct_corners(group shared[EFIL_SIDES][4], float scale, float warmth,
                                 group messages[EFIL_SIDES][4]) {
    UNROLLED for (int row = EFIL_NORTH; row <= EFIL_SOUTH; row++)
        UNROLLED for (int column = 0; column < 2; column++) {
        const group *edge = shared[row];
        int side = EFIL_WEST + column, own = column ? 1 : 2, other = 3 - own;
        group corner = sum_out(plus(edge[0], edge[other]), plus(edge[own], edge[3]), side ^ 1);
        corner = GROUP(rough_power(corner.part[p] * scale + 1e-12F, -warmth / 4));
        group by_centre[2] = {spread(corner, row ^ 1, 0), spread(corner, row ^ 1, 1)};
        UNROLLED for (int i = 0; i < 4; i++) {
            messages[row][i] = times(messages[row][i], spread(corner, side ^ 1, (i & own) != 0));
            messages[side][i] =
                times(messages[side][i], halves(by_centre[0], by_centre[1], side ^ 1, row ? i & 1 : i >> 1));
        }
    }
}

/* For the neighbour, the corners are the cells beside the centre, and the other way about. */
EFIL_INLINE void send(const group message[4], int side, float factor, efil_opinion *to) {
    int first = side < EFIL_WEST ? EFIL_WEST : EFIL_NORTH;
    UNROLLED for (int i = 0; i < 4; i++) {
        group turned = halves(halves(message[0], message[2], first, i >> 1),
                              halves(message[1], message[3], first, i >> 1), first + 1, i & 1);
        ((group *)to)[i] = raised(scaled(turned, factor), FLOOR);
    }
}

EFIL_INLINE void take_turn(efil_turn *turn, bool known) {
    group sums[2][EFIL_SIDES][4], results[2] = {0}, shared[EFIL_SIDES][4], messages[EFIL_SIDES][4],
                                  by_centre[2];
    UNROLLED for (int centre = 0; centre < 2; centre++) {
        sum_belief(turn, known, centre, sums[centre], results);
        const group *north = sums[centre][EFIL_NORTH];
        by_centre[centre] = plus(plus(north[0], north[1]), plus(north[2], north[3]));
    }
    group all = totals(by_centre[0], by_centre[1], results[0], results[1]);
    float dead = weight_at(all, 0) + TINY, live = weight_at(all, 4) + TINY, scale = 1 / (live + dead);
    turn->centre_odds = (live * scale + 1e-7F) / (dead * scale + 1e-7F);
    if (!known) turn->result_odds = (weight_at(all, 12) + TINY) / (weight_at(all, 8) + TINY);

    UNROLLED for (int side = 0; side < EFIL_SIDES; side++) UNROLLED for (int i = 0; i < 4; i++) {
        shared[side][i] = sum_out(sums[0][side][i], sums[1][side][i], side ^ 1);
        messages[side][i] = over(shared[side][i], ((const group *)&turn->in[side])[i]);
    }
    correct_corners(shared, scale, turn->warmth, messages);
    group each[EFIL_SIDES];
    UNROLLED for (int side = 0; side < EFIL_SIDES; side++) each[side] =
        plus(plus(messages[side][0], messages[side][1]), plus(messages[side][2], messages[side][3]));
    all = totals(each[0], each[1], each[2], each[3]);
    all = GROUP(SCALE / (all.part[p] + TINY));
    UNROLLED for (int side = 0; side < EFIL_SIDES; side++) if (turn->out[side])
        send(messages[side], side, weight_at(all, 4 * side), turn->out[side]);
}

void EFIL_SIMD_NAME(efil_take_turn)(efil_turn *turn) {
    if (turn->known)
        take_turn(turn, true);
    else
        take_turn(turn, false);
}

/* To within a twentieth of a nat, read off the float's bits. */
EFIL_INLINE floats rough_surprise(floats chance) {
    const float per_bit = -0.693147F * EFIL_NAT / (1 << 23);
    return (floats) __builtin_convertvector(
        __builtin_convertvector((integers)chance - 0x3F800000, floats) * per_bit, integers);
}

EFIL_INLINE group sum_over(group a, int bit) { return sum_out(a, a, bit); }

/* Every state of those cells gets the weight of them all. */
static void ignore_cells(group beliefs[32], unsigned cells) {
    UNROLLED for (int bit = 0; bit < 4; bit++) {
        if (!(cells >> bit & 1)) continue;
        for (int i = 0; i < 32; i++) beliefs[i] = sum_over(beliefs[i], bit);
    }
    for (unsigned rest = cells >> 4; rest; rest &= rest - 1)
        for (unsigned i = 0, apart = rest & -rest; i < 32; i = (i + apart + 1) & ~apart)
            beliefs[i] = beliefs[i + apart] = plus(beliefs[i], beliefs[i + apart]);
}

/* For one state of the centre and the north-west corner. */
EFIL_INLINE void weigh_groups(const group beliefs[8], group surprises[8]) {
    group pairs[4], upper[2], left[2];
    UNROLLED for (int i = 0; i < 4; i++) pairs[i] = plus(beliefs[2 * i], beliefs[2 * i + 1]);
    UNROLLED for (int i = 0; i < 2; i++) {
        upper[i] = sum_over(plus(pairs[2 * i], pairs[2 * i + 1]), EFIL_SOUTH);
        left[i] = sum_over(plus(pairs[i], pairs[2 + i]), EFIL_EAST);
    }
    group corner = sum_over(plus(upper[0], upper[1]), EFIL_EAST);
    UNROLLED for (int i = 0; i < 2; i++) upper[i] = over(corner, upper[i]);
    UNROLLED for (int i = 0; i < 8; i++) {
        group chance = times(over(beliefs[i], left[i >> 1 & 1]), upper[i >> 2]);
        surprises[i] = GROUP(rough_surprise(chance.part[p]));
    }
}

void EFIL_SIMD_NAME(efil_weigh_last_cell)(const efil_opinion in[EFIL_SIDES], const float *known,
                                          unsigned ignored, int32_t surprises[512]) {
    group beliefs[32];
    UNROLLED for (int centre = 0; centre < 2; centre++) {
        group spreads[EFIL_SIDES][4];
        UNROLLED for (int i = 0; i < 4 * EFIL_SIDES; i++) spreads[i / 4][i % 4] =
            spread(((const group *)in)[i], i / 4 ^ 1, centre);
        UNROLLED for (int i = 0; i < 16; i++) {
            int nw = i >> 3, ne = i >> 2 & 1, sw = i >> 1 & 1, se = i & 1;
            group heard = times(times(spreads[EFIL_NORTH][2 * nw + ne], spreads[EFIL_WEST][2 * nw + sw]),
                                times(spreads[EFIL_SOUTH][2 * sw + se], spreads[EFIL_EAST][2 * ne + se]));
            beliefs[16 * centre + i] = raised(times(heard, ((const group *)known)[16 * centre + i]), 1e-36F);
        }
    }
    if (ignored) ignore_cells(beliefs, ignored);
    for (int i = 0; i < 32; i += 8) weigh_groups(beliefs + i, (group *)surprises + i);
}
