/* Describing what lies under the pointer, in plain text. Free each with g_free(). */
#pragma once

#include "ui/scene/hit.h"

/* A cell's value, or the size of a branch, group or cluster; NULL for any other hit. */
char *cop_hit_describe_value(const CopHit *hit, const CopScene *scene);

/* The name of the hit's row or column, or the like for a hit on many; NULL if it has none. */
char *cop_hit_describe_name(const CopHit *hit, const CopScene *scene, CopAxis axis);

/* The annotations and the cluster of that row or column, one to a line; NULL if it has none. */
char *cop_hit_describe_details(const CopHit *hit, const CopScene *scene, CopAxis axis);
