/* The heatmap's context menu. */
#pragma once

#include "ui/scene/hit.h"
#include <gio/gio.h>

/* Returns the commands for the selection, and for what was hit at `point`. */
GMenuModel *cop_heatmap_menu_new(const CopScene *scene, const CopHit *hit, CopPoint point);
