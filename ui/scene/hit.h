/* What lies under a point of a scene, and how to describe it. */
#pragma once

#include "ui/scene/scene.h"

typedef enum {
    COP_HIT_NOTHING,
    COP_HIT_CELL,
    COP_HIT_LABEL, /* a name, a track or the cluster strip */
    COP_HIT_TREE,
    COP_HIT_CUT_LINE,
} CopHitKind;

typedef struct {
    CopHitKind kind;
    CopAxis axis;                 /* of a label, tree or cut line */
    gint64 positions[COP_N_AXES]; /* of a cell or label; -1 along an axis that has none */
} CopHit;

CopHit cop_scene_hit(const CopScene *scene, CopPoint point);

/* Both return plain text, to be freed with g_free(): the value of a cell, and the annotations and
 * cluster of a row or column, one to a line. */
char *cop_hit_describe_value(const CopHit *hit, const CopScene *scene);
char *cop_hit_describe_details(const CopHit *hit, const CopScene *scene, CopAxis axis);
