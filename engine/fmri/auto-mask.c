/* Telling the brain from a dark, noisy background, as nilearn's compute_epi_mask does. */
#include "core/memory.h"
#include "core/sort.h"
#include "fmri/mask.h"

#define BRIGHT_QUANTILE 0.98
#define DARK_SHARE_OF_BRIGHT 0.1
#define LEAST_DARK_SHARE 0.2 /* of the voxels, in an image that still has its background */
#define MOST_NEGATIVE_SHARE 0.05
#define LOWER_QUANTILE 0.2
#define UPPER_QUANTILE 0.85

enum {
    OPENING = 2
};

/* The means that are not negative, in order. */
typedef struct {
    CopKeyed *items;
    gint64 count, negative;
} Sorted;

static double nth(const Sorted *sorted, gint64 index)
{
    return cop_bits_double(sorted->items[index].key);
}

static gint64 rank_of(const Sorted *sorted, double quantile)
{
    return (gint64)(quantile * (double)sorted->count);
}

/* Values about 0 have been centred already, and few dark ones mean that the skull is gone. */
static gboolean has_background(const Sorted *sorted)
{
    return sorted->count > 0 &&
           (double)sorted->negative <= MOST_NEGATIVE_SHARE * (double)sorted->count &&
           nth(sorted, rank_of(sorted, LEAST_DARK_SHARE)) <
               DARK_SHARE_OF_BRIGHT * nth(sorted, rank_of(sorted, BRIGHT_QUANTILE));
}

/* The middle of the widest gap in the histogram. */
static double find_threshold(const Sorted *sorted)
{
    double widest = -1, threshold = 0;
    for (gint64 i = rank_of(sorted, LOWER_QUANTILE); i < rank_of(sorted, UPPER_QUANTILE); i++) {
        if (nth(sorted, i + 1) - nth(sorted, i) > widest) {
            widest = nth(sorted, i + 1) - nth(sorted, i);
            threshold = nth(sorted, i) + widest / 2;
        }
    }
    /* A brain that fills little of the image lies above all of those values. */
    const double dark = DARK_SHARE_OF_BRIGHT * nth(sorted, rank_of(sorted, BRIGHT_QUANTILE));
    return nth(sorted, rank_of(sorted, UPPER_QUANTILE)) < dark ? dark : threshold;
}

/* Spreads `value` to the six neighbours, `times` over. Beyond the grid is 0. */
static void spread(guint8 *mask, guint8 *spare, const CopSpace *space, guint8 value, int times)
{
    const gint64 strides[3] = {1, space->shape[0], space->shape[0] * space->shape[1]};
    for (int time = 0; time < times; time++) {
        memcpy(spare, mask, cop_space_count(space));
        gint64 index[3] = {0};
        for (gint64 i = 0; i < cop_space_count(space); i++) {
            for (int axis = 0; axis < 3 && mask[i] != value; axis++) {
                const guint8 before = index[axis] > 0 ? spare[i - strides[axis]] : 0;
                const guint8 after =
                    index[axis] + 1 < space->shape[axis] ? spare[i + strides[axis]] : 0;
                if (before == value || after == value)
                    mask[i] = value;
            }
            for (int axis = 0; axis < 3 && ++index[axis] == space->shape[axis]; axis++)
                index[axis] = 0;
        }
    }
}

static gboolean keep_largest(guint8 *mask, const CopSpace *space, gint64 *size, GError **error)
{
    CopIslands islands;
    if (!cop_mask_drop_islands(mask, space, 1, &islands, error))
        return FALSE;
    *size = islands.largest;
    return cop_mask_drop_islands(mask, space, *size, &islands, error);
}

/* Cuts thin bridges to the eyes and the scalp, and closes holes. A thin slab would not survive. */
static gboolean tidy(guint8 *bright, const CopSpace *space, GError **error)
{
    const gint64 count = cop_space_count(space);
    g_autofree guint8 *core = cop_new(guint8, 2 * count, error);
    gint64 size = 0;
    if (!core)
        return FALSE;
    memcpy(core, bright, count);
    spread(core, core + count, space, 0, OPENING);
    if (!keep_largest(core, space, &size, error))
        return FALSE;
    if (size == 0 || MIN(space->shape[0], MIN(space->shape[1], space->shape[2])) < 8L * OPENING)
        return keep_largest(bright, space, &size, error);
    spread(core, core + count, space, 1, 2 * OPENING);
    spread(core, core + count, space, 0, OPENING);
    memcpy(bright, core, count);
    return TRUE;
}

gboolean cop_mask_find_brain(guint8 *mask, const double *means, const CopSpace *space,
                             GError **error)
{
    const gint64 count = cop_space_count(space);
    g_autofree CopKeyed *items = cop_new(CopKeyed, count, error);
    g_autofree guint8 *bright = cop_new(guint8, count, error);
    if (!items || !bright)
        return FALSE;
    Sorted sorted = {.items = items};
    for (gint64 i = 0; i < count; i++) {
        if (mask[i] && means[i] >= 0)
            items[sorted.count++].key = cop_double_bits(means[i] + 0.0);
        sorted.negative += mask[i] && means[i] < 0;
    }
    if (!cop_sort(items, sorted.count, NULL, NULL, 1, error))
        return FALSE;
    if (!has_background(&sorted))
        return TRUE;

    const double threshold = find_threshold(&sorted);
    for (gint64 i = 0; i < count; i++)
        bright[i] = means[i] >= threshold;
    if (!tidy(bright, space, error))
        return FALSE;
    for (gint64 i = 0; i < count; i++)
        mask[i] &= bright[i];
    return TRUE;
}
