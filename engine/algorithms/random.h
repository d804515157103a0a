/* Random numbers that depend only on a seed and a counter, so not on threads or ranks. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 state;
} CopRandom;

/* SplitMix64's finaliser (Steele, Lea and Flood 2014). It also serves as a hash. */
static inline guint64 cop_mix_bits(guint64 bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

static inline CopRandom cop_random_new(guint64 seed, guint64 stream)
{
    return (CopRandom){cop_mix_bits(cop_mix_bits(seed + 1) + stream)};
}

/* From 0 up to, but not including, 1. */
static inline double cop_random_real(CopRandom *random)
{
    random->state += 0x9E3779B97F4A7C15u;
    return (double)(cop_mix_bits(random->state) >> 11) * 0x1p-53;
}

static inline gint64 cop_random_below(CopRandom *random, gint64 end)
{
    return (gint64)(cop_random_real(random) * (double)end);
}

/* Deals the next of `count` items, a step of a Fisher-Yates shuffle. The deck starts as zeros,
 * which stand for items that have not moved. */
static inline gint32 cop_random_deal(CopRandom *random, gint32 *deck, gint32 place, gint32 count)
{
    gint32 other = place + (gint32)cop_random_below(random, count - place);
    gint32 drawn = deck[other] != 0 ? deck[other] - 1 : other;
    deck[other] = deck[place] != 0 ? deck[place] : place + 1;
    return drawn;
}

/* Asked about each item in turn, picks `wanted` of those `left`, every choice being as likely. */
static inline gboolean cop_random_picks(CopRandom *random, gint64 wanted, gint64 left)
{
    return cop_random_below(random, left) < wanted;
}
