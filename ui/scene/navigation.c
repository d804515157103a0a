#include "ui/scene/navigation.h"

#define MAX_CELL_SIZE 56

void cop_scene_pan(CopScene *scene, CopPoint offset)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        CopRuler ruler = scene->layout.rulers[axis];
        double shift = cop_point_along(offset, axis) / cop_ruler_cell_size(&ruler);
        cop_scene_set_visible(scene, axis, ruler.positions.from - shift,
                              cop_span_length(ruler.positions));
    }
}

void cop_scene_zoom_axis(CopScene *scene, CopAxis axis, double factor, CopPoint centre)
{
    CopRuler ruler = scene->layout.rulers[axis];
    factor = MIN(factor, MAX(MAX_CELL_SIZE / cop_ruler_cell_size(&ruler), 1));
    double point = CLAMP(cop_point_along(centre, axis), ruler.points.from, ruler.points.to);
    double anchor = cop_ruler_to_position(&ruler, point);
    cop_scene_set_visible(scene, axis, anchor - (anchor - ruler.positions.from) / factor,
                          cop_span_length(ruler.positions) / factor);
}

void cop_scene_zoom(CopScene *scene, double factor, CopPoint centre)
{
    double sizes[COP_N_AXES], thinnest = INFINITY, widest_zoomed = 0;
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        sizes[axis] = cop_ruler_cell_size(&scene->layout.rulers[axis]);
        thinnest = MIN(thinnest, sizes[axis]);
        if (cop_scene_is_zoomed(scene, axis))
            widest_zoomed = MAX(widest_zoomed, sizes[axis]);
    }
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        if (factor > 1)
            cop_scene_zoom_axis(scene, axis, MAX(thinnest * factor / sizes[axis], 1), centre);
        else if (cop_scene_is_zoomed(scene, axis))
            cop_scene_zoom_axis(scene, axis, MIN(widest_zoomed * factor / sizes[axis], 1), centre);
    }
}

void cop_scene_show_all(CopScene *scene)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        cop_scene_set_visible(scene, axis, 0, INFINITY);
}

gboolean cop_scene_is_zoomed(const CopScene *scene, CopAxis axis)
{
    return cop_span_length(scene->request.visible[axis]) <
           (double)scene->heatmap->axes[axis].length;
}
