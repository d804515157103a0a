/* The top of the dendrogram, over a strip of the parcels. Heights are on a square-root scale, or a
 * cut into hundreds of parcels would lie flat on the strip. */
#include "ui/scene/plot-frame.h"
#include "ui/scene/slices/slices.h"
#include <math.h>

#define STRIP_HEIGHT 9
#define MARK_HEIGHT 7
#define POINTS_FOR_A_MERGE 2

static double get_floor(const CopSlices *slices)
{
    return slices->tree.y + slices->tree.height - STRIP_HEIGHT - MARK_HEIGHT;
}

static double height_to_y(const CopSlices *slices, double height)
{
    const double share = height / cop_dendrogram_get_top(slices->brain->dendrogram);
    return get_floor(slices) - sqrt(CLAMP(share, 0, 1)) * (get_floor(slices) - slices->tree.y);
}

static double y_to_height(const CopSlices *slices, double y)
{
    const double root = fmax(get_floor(slices) - y, 0) / (get_floor(slices) - slices->tree.y);
    return root * root * cop_dendrogram_get_top(slices->brain->dendrogram);
}

static double place_to_x(const CopSlices *slices, double place)
{
    return slices->tree.x + slices->tree.width * place / (double)slices->brain->volume->count;
}

static gint64 x_to_place(const CopSlices *slices, double x)
{
    const double count = (double)slices->brain->volume->count;
    return (gint64)fmin(fmax((x - slices->tree.x) / slices->tree.width * count, 0), count - 1);
}

double cop_slices_get_cut_line(const CopSlices *slices)
{
    return height_to_y(slices, cop_dendrogram_cut_height(slices->brain->dendrogram,
                                                         cop_slices_count_parcels(slices)));
}

gint64 cop_slices_count_at_line(const CopSlices *slices, double y)
{
    return cop_dendrogram_count_clusters(slices->brain->dendrogram, y_to_height(slices, y));
}

const CopNode *cop_slices_find_branch(const CopSlices *slices, CopPoint point)
{
    const CopDendrogram *dendrogram = slices->brain->dendrogram;
    const gint64 root = cop_dendrogram_root(dendrogram), place = x_to_place(slices, point.x);
    const double height = y_to_height(slices, point.y - POINTS_FOR_A_MERGE);
    gint64 index = root;
    while (root - index + 1 < cop_slices_count_parcels(slices) &&
           dendrogram->nodes[index].height > height) {
        const CopNode *node = &dendrogram->nodes[index], *heavy = &dendrogram->nodes[node->heavy];
        index =
            place >= heavy->first && place < heavy->first + heavy->size ? node->heavy : node->light;
    }
    return &dendrogram->nodes[index];
}

static CopPen pen_for(const CopSlices *slices, const CopDisplayList *list, gint64 node)
{
    const gint64 place = slices->brain->dendrogram->nodes[node].first;
    const CopCluster *parcel = slices->cut ? cop_cut_find(slices->cut, place) : NULL;
    return (CopPen){parcel && node <= parcel->node ? parcel->colour : list->theme.line, 1, FALSE};
}

static void draw_merges(const CopSlices *slices, CopDisplayList *list)
{
    const CopDendrogram *dendrogram = slices->brain->dendrogram;
    const gint64 root = cop_dendrogram_root(dendrogram);
    const gint64 shown = (gint64)(slices->tree.width / POINTS_FOR_A_MERGE);
    const gint64 lowest = MAX(root + 1 - shown, dendrogram->leaves);
    for (gint64 index = lowest; index <= root; index++) {
        const CopNode *node = &dendrogram->nodes[index];
        const gint64 children[2] = {node->heavy, node->light};
        CopPoint corners[2];
        for (int i = 0; i < 2; i++) {
            const CopNode *child = &dendrogram->nodes[children[i]];
            const double foot = height_to_y(slices, children[i] >= lowest ? child->height : 0);
            corners[i] =
                (CopPoint){place_to_x(slices, child->centre), height_to_y(slices, node->height)};
            cop_display_list_add_line(list, corners[i], (CopPoint){corners[i].x, foot},
                                      pen_for(slices, list, children[i]));
        }
        cop_display_list_add_line(list, corners[0], corners[1], pen_for(slices, list, index));
    }
}

static void draw_strip(const CopSlices *slices, CopDisplayList *list)
{
    const int width = (int)ceil(slices->tree.width * list->resolution);
    guint32 *pixels = g_new(guint32, width);
    for (int x = 0; x < width; x++) {
        const gint64 place = (2L * x + 1) * slices->brain->volume->count / (2L * width);
        const gboolean is_faded =
            slices->selected &&
            !cop_index_set_contains(slices->selected, slices->brain->order[place]);
        const CopColour colour =
            slices->cut ? cop_cut_find(slices->cut, place)->colour : list->theme.faint;
        pixels[x] = is_faded ? 0x40000000 | (colour >> 2 & 0x3f3f3f) : 0xff000000 | colour;
    }
    const CopRect rect = {slices->tree.x, get_floor(slices), slices->tree.width, STRIP_HEIGHT};
    cop_display_list_add_picture(list, (CopPicture){pixels, width, 1, rect});
}

static void draw_mark(const CopSlices *slices, CopDisplayList *list)
{
    const gint64 row = cop_slices_get_row(slices);
    if (row < 0)
        return;
    const double x = place_to_x(slices, (double)slices->brain->places[row] + 0.5);
    const double y = get_floor(slices) + STRIP_HEIGHT + 1;
    const CopPoint corners[] = {{x, y}, {x + 4, y + MARK_HEIGHT - 1}, {x - 4, y + MARK_HEIGHT - 1}};
    cop_display_list_add_polygon(list, corners, G_N_ELEMENTS(corners), list->theme.text, 1);
}

void cop_slices_draw_tree(const CopSlices *slices, CopDisplayList *list)
{
    const double y = cop_slices_get_cut_line(slices);
    draw_merges(slices, list);
    draw_strip(slices, list);
    draw_mark(slices, list);
    cop_display_list_add_line(list, (CopPoint){slices->tree.x, y},
                              (CopPoint){slices->tree.x + slices->tree.width, y},
                              (CopPen){list->theme.accent, 1.5, TRUE});
}
