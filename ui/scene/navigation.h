/* Panning and zooming a scene, in the terms of a pointer. */
#pragma once

#include "ui/scene/scene.h"

/* Moves the picture by `offset`, as far as the data allow. */
void cop_scene_pan(CopScene *scene, CopPoint offset);

/* Magnifies one axis by `factor`, keeping in place what lies under `centre`. */
void cop_scene_zoom_axis(CopScene *scene, CopAxis axis, double factor, CopPoint centre);

/* The same for both axes. The one with thinner cells grows first and shrinks last, so that
 * thousands of genes open up while all of a few dozen samples stay in view. */
void cop_scene_zoom(CopScene *scene, double factor, CopPoint centre);

void cop_scene_show_all(CopScene *scene);
gboolean cop_scene_is_zoomed(const CopScene *scene, CopAxis axis);
