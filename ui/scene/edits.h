/* The changes of appearance that the selection stands for. Each returns the new value of its
 * option, from the present one in `options`, to be freed with g_free(). */
#pragma once

#include "ui/scene/scene.h"

#define COP_MAX_NEW_LABELS 300

/* Whether the selection along `axis` is a branch with more than one leaf. */
gboolean cop_scene_can_flip(const CopScene *scene, CopAxis axis);

/* --flip-rows or --flip-columns, with that branch mirrored. */
char *cop_scene_flip_selection(const CopScene *scene, CopAxis axis, GHashTable *options);

/* Whether all that is selected along `axis` is labelled. */
gboolean cop_scene_is_selection_labelled(const CopScene *scene, CopAxis axis);

/* --label-rows or --label-columns, without the selection if it is labelled, and else with it. */
char *cop_scene_label_selection(const CopScene *scene, CopAxis axis);

/* --row-range or --column-range for the part in view, or NULL if that is all. */
char *cop_scene_describe_range(const CopScene *scene, CopAxis axis);
