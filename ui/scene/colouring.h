/* A colour for each row or column, by its cluster or by an annotation, as the heatmap has them. */
#pragma once

#include "app/session/index-set.h"
#include "ui/scene/scale.h"
#include <coppice/result.h>

#define COP_COLOUR_BY_CLUSTER "cluster"
#define COP_COLOUR_BY_NOTHING "none"

typedef struct {
    CopColour colour;
    char *name; /* NULL for a shade on the scale */
    gint64 size;
} CopColourKey;

typedef struct {
    char *title; /* NULL if all have one colour */
    gint64 count;
    guint32 *codes; /* each one's key */
    GArray *keys;   /* CopColourKey */
    gboolean is_by_cluster;
    gboolean is_continuous; /* the codes are shades on `scale` */
    CopScale scale;
} CopColouring;

/* What to colour by unless told: the clusters, or else an annotation of groups. */
const char *cop_colouring_get_usual(const CopResult *result, CopAxis axis);

/* `by` is one of the two names above, or an annotation's heading. `heatmap_options`, which may be
 * NULL, give the annotations' colours. O(n). */
CopColouring *cop_colouring_new(const CopResult *result, CopAxis axis, const char *by,
                                GHashTable *heatmap_options, GError **error);
void cop_colouring_free(CopColouring *colouring);

CopIndexSet *cop_colouring_find_members(const CopColouring *colouring, guint code);

static inline const CopColourKey *cop_colouring_get_key(const CopColouring *colouring, guint code)
{
    return &g_array_index(colouring->keys, CopColourKey, code);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopColouring, cop_colouring_free)
