#include "ui/scene/slices/slices.h"

#include "app/session/describe.h"
#include "ui/scene/scale.h"
#include <math.h>

CopSlices *cop_slices_new(CopResult *result, GCancellable *cancellable, GError **error)
{
    CopBrain *brain = cop_brain_new(result, cancellable, error);
    if (!brain)
        return NULL;
    CopSlices *slices = g_new(CopSlices, 1);
    *slices = (CopSlices){
        .brain = brain,
        .cut = brain->fixed_cut ? cop_cut_copy(brain->fixed_cut) : NULL,
        .opacity = COP_SLICES_OPACITY,
        .panels = {{1, 2, 0, {0}}, {0, 2, 1, {0}}, {0, 1, 2, {0}}},
    };
    cop_slices_cut_into(slices, brain->own_clusters);
    cop_slices_go_to_row(slices, cop_brain_find_central(brain, NULL, brain->volume->count));
    return slices;
}

void cop_slices_free(CopSlices *slices)
{
    cop_brain_free(slices->brain);
    cop_index_set_unref(slices->selected);
    g_free(slices->cut);
    g_free(slices);
}

gint64 cop_slices_count_parcels(const CopSlices *slices)
{
    return slices->cut ? slices->cut->count : 1;
}

void cop_slices_cut_into(CopSlices *slices, gint64 k)
{
    const CopDendrogram *dendrogram = slices->brain->dendrogram;
    if (!dendrogram || k == cop_slices_count_parcels(slices))
        return;
    g_free(slices->cut);
    slices->cut = k > 1 ? cop_cut_new(dendrogram, MIN(k, dendrogram->leaves)) : NULL;
}

void cop_slices_set_selected(CopSlices *slices, const CopIndexSet *selected)
{
    g_autoptr(CopIndexSet) old = slices->selected;
    slices->selected = cop_index_set_count(selected) > 0 ? cop_index_set_ref(selected) : NULL;
}

gint64 cop_slices_get_row(const CopSlices *slices)
{
    return slices->brain->rows[cop_space_position(&slices->brain->volume->space, slices->cursor)];
}

const CopCluster *cop_slices_get_parcel(const CopSlices *slices)
{
    const gint64 row = cop_slices_get_row(slices);
    return row >= 0 && slices->cut ? cop_cut_find(slices->cut, slices->brain->places[row]) : NULL;
}

void cop_slices_get_world(const CopSlices *slices, double world[3])
{
    const gint64 *at = slices->cursor;
    cop_space_to_world(&slices->brain->volume->space,
                       (double[]){(double)at[0], (double)at[1], (double)at[2]}, world);
}

void cop_slices_step(CopSlices *slices, int world_axis, int steps)
{
    const CopBrain *brain = slices->brain;
    const int axis = brain->orientation.axis[world_axis];
    const gint64 index =
        slices->cursor[axis] + (brain->orientation.reversed[world_axis] ? -steps : steps);
    slices->cursor[axis] = CLAMP(index, brain->low[axis], brain->high[axis] - 1);
}

void cop_slices_go_to_row(CopSlices *slices, gint64 row)
{
    const CopVolume *volume = slices->brain->volume;
    cop_space_index(&volume->space, volume->voxels[row], slices->cursor);
}

static gboolean parse_point(const char *text, double world[3])
{
    for (int axis = 0; axis < 3; axis++) {
        char *end = NULL;
        world[axis] = g_ascii_strtod(text, &end);
        if (end == text)
            return FALSE;
        text = end + strspn(end, ",; ");
    }
    return *text == '\0';
}

gboolean cop_slices_go_to_text(CopSlices *slices, const char *text, GError **error)
{
    const CopBrain *brain = slices->brain;
    g_autoptr(GString) plain = g_string_new(text);
    double world[3], index[3];
    g_string_replace(plain, "−", "-", 0); /* as papers print it */
    if (!parse_point(plain->str, world))
        return cop_fail(error, COP_ERROR_USAGE,
                        "\"%s\" is not a place; give x, y and z in millimetres, such as -40,20,8",
                        text);
    cop_space_from_world(&brain->volume->space, world, index);
    for (int axis = 0; axis < 3; axis++)
        if (!(index[axis] >= -0.5 && index[axis] < (double)brain->volume->space.shape[axis] - 0.5))
            return cop_fail(error, COP_ERROR_USAGE, "%s is outside the image", text);
    for (int axis = 0; axis < 3; axis++)
        slices->cursor[axis] = (gint64)(index[axis] + 0.5);
    return TRUE;
}

static void describe_contents(const CopSlices *slices, GString *text)
{
    const CopMatrix *matrix = cop_result_get_matrix(slices->brain->result);
    const CopCluster *parcel = cop_slices_get_parcel(slices);
    const gint64 row = cop_slices_get_row(slices);
    if (row < 0) {
        g_string_append(text, " · outside the mask");
    } else if (cop_matrix_get_columns(matrix) == 1) {
        g_autofree char *value = cop_format_number(cop_matrix_get(matrix, row, 0), 4);
        g_string_append_printf(text, " · value %s", value);
    }
    if (parcel) {
        g_autofree char *size = cop_describe_count(parcel->size);
        if (parcel->label > 0)
            g_string_append_printf(text, " · parcel %" G_GINT64_FORMAT, parcel->label);
        else
            g_string_append(text, " · Noise");
        g_string_append_printf(text, " (%s voxel%s)", size, parcel->size == 1 ? "" : "s");
    }
}

char *cop_slices_describe(const CopSlices *slices)
{
    GString *text = g_string_new(NULL);
    double world[3];
    cop_slices_get_world(slices, world);
    for (int axis = 0; axis < 3; axis++) {
        g_autofree char *number = cop_format_number(round(world[axis] * 100) / 100 + 0.0, 5);
        g_string_append_printf(text, "%c = %s%s", 'x' + axis, number, axis < 2 ? ", " : " mm");
    }
    g_string_append_printf(text,
                           " · voxel %" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT,
                           slices->cursor[0], slices->cursor[1], slices->cursor[2]);
    describe_contents(slices, text);
    return g_string_free(text, FALSE);
}
