/* An annotation drawn as a coloured strip beside the heatmap. */
#pragma once

#include "ui/scene/annotation.h"
#include "ui/scene/scale.h"

#define COP_NO_CATEGORY COP_SHADE_MISSING

/* Its texts belong to the annotation. */
typedef struct {
    const char *heading;
    guint n_categories; /* 0 for a track of numbers, whose codes are shades on `scale` */
    const char *categories[COP_MAX_CATEGORIES];
    CopScale scale;
    CopColour colours[COP_N_SHADES]; /* of each code */
    guint8 codes[];                  /* at each position; COP_NO_CATEGORY for an empty text */
} CopTrack;

/* Returns a track, to be freed with g_free(). `summary` is of categories or numbers. Its colours
 * start at `first_colour` of the palette. With no `order`, positions are indices. */
CopTrack *cop_track_new(const CopTextColumn *annotation, const CopAnnotationSummary *summary,
                        const gint64 *order, gint64 length, guint first_colour, GError **error);

/* A track has a colour for each category, or else one, for its greatest number. */
guint cop_track_count_colours(const CopTrack *track);
CopColour cop_track_get_colour(const CopTrack *track, guint index);
void cop_track_set_colour(CopTrack *track, guint index, CopColour colour);

/* What --track-colors calls that colour: "class:AML", "age". Free it with g_free(). */
char *cop_track_dup_colour_key(const CopTrack *track, guint index);

/* Returns the value of --track-colors, which may be NULL, with one colour changed. */
char *cop_track_colours_replace(const char *colours, const char *key, CopColour colour);
