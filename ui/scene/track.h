/* An annotation with few distinct values, drawn as a coloured strip beside the heatmap. */
#pragma once

#include "data/names.h"
#include "ui/scene/colour.h"

#define COP_MAX_CATEGORIES 30
#define COP_NO_CATEGORY G_MAXUINT8

/* Its texts belong to the annotation. */
typedef struct {
    const char *heading;
    guint n_categories;
    const char *categories[COP_MAX_CATEGORIES]; /* sorted, with numbers by their value */
    CopColour colours[COP_MAX_CATEGORIES];
    guint8 codes[]; /* the category at each position; COP_NO_CATEGORY for an empty text */
} CopTrack;

/* Returns a track, to be freed with g_free(), or NULL if the values are not categories: too many,
 * or none that repeats. Its colours start at `first_colour` of the palette. */
CopTrack *cop_track_new(const CopTextColumn *annotation, const gint64 *order, gint64 length,
                        guint first_colour);
