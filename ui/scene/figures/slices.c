#include "ui/scene/slices/slices.h"
#include "ui/scene/figures/figures.h"
#include "ui/scene/figures/options.h"

static const CopParam params[] = {
    {
        .name = "at",
        .title = "Crosshair",
        .help = "Where the slices cross, in the image's world coordinates in millimetres.",
        .type = COP_PARAM_TEXT,
        .unset_title = "The middle",
        .placeholder = "X,Y,Z",
    },
    {
        .name = "parcel-opacity",
        .title = "Opacity of the parcels",
        .help = "How much the parcels cover the mean image, from 0 to 1.",
        .type = COP_PARAM_REAL,
        .fallback = G_STRINGIFY(COP_SLICES_OPACITY),
        .placeholder = "SHARE",
        .maximum = 1,
    },
    COP_FIGURE_HIGHLIGHT_PARAM,
    {0},
};

static gboolean applies(const CopResult *result)
{
    return cop_result_get_volume(result) != NULL;
}

static CopDisplayList *draw(const CopFigureRequest *request, CopResult *result, double resolution,
                            GCancellable *cancellable, GError **error)
{
    const char *place = cop_figure_request_get(request, "at");
    g_autoptr(CopIndexSet) selected = NULL;
    if (!cop_figure_dup_highlight(request, cop_result_get_matrix(result), COP_AXIS_ROWS, &selected,
                                  error))
        return NULL;
    g_autoptr(CopSlices) slices = cop_slices_new(result, cancellable, error);
    if (!slices || (place && !cop_slices_go_to_text(slices, place, error)))
        return NULL;
    slices->opacity = g_ascii_strtod(cop_figure_request_get(request, "parcel-opacity"), NULL);
    cop_slices_set_selected(slices, selected);
    CopDisplayList *list = cop_figure_request_new_list(request, 960, 640, resolution);
    cop_slices_draw(slices, list);
    return list;
}

const CopFigure cop_slices_figure = {
    .name = "slices",
    .title = "Slices",
    .needs = "rows that are the voxels of an image",
    .params = params,
    .applies = applies,
    .is_preferred = TRUE,
    .draw = draw,
};
