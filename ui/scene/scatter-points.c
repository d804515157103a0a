/* Each pixel of the image takes the mean colour of the points on it, so that none hides another and
 * their order does not matter, and an opacity that grows with the logarithm of their number. */
#include "ui/scene/scatter-plot.h"

#include "core/memory.h"

#define MOST_PIXELS 12e6
#define LONE_OPACITY 0.6F
#define DISC_OPACITY 0.82
#define MOST_REACH 12 /* pixels from a point's own */
#define FADED_LIGHT 0xc9ccd1
#define FADED_DARK 0x55585e

/* Sums of red, green, blue and weight. */
typedef float Ink __attribute__((vector_size(16), aligned(4)));

/* All points, all that are selected, or all in one faded colour beneath those. */
typedef struct {
    const CopScatterPlot *plot;
    CopRect area;
    const CopIndexSet *only;
    gboolean is_faded;
    CopColour faded;
} Layer;

/* The border of `reach` pixels lets a point spread without any test. */
typedef struct {
    int width, height, reach, stride;
    double resolution;
    Ink *bins;
} Raster;

static gint64 next_point(const Layer *layer, gint64 from)
{
    if (layer->only)
        return cop_index_set_next(layer->only, from);
    return from < layer->plot->scatter->count ? from : -1;
}

static double choose_radius(const Layer *layer, gint64 count)
{
    double room = sqrt(layer->area.width * layer->area.height) / 500;
    return CLAMP(7.4 * pow((double)MAX(count, 1), -0.15), 0.9, 4) * CLAMP(room, 0.7, 1.15) *
           (1 - layer->plot->shrinkage);
}

static CopColour colour_of(const Layer *layer, guint code)
{
    return layer->is_faded ? layer->faded
                           : cop_colouring_get_key(layer->plot->colouring, code)->colour;
}

static void draw_discs(const Layer *layer, CopDisplayList *list, gint64 count)
{
    const CopScatterPlot *plot = layer->plot;
    const CopScatterSide *sides = plot->scatter->sides;
    CopDiscStyle style = {.radius = choose_radius(layer, count),
                          .opacity = layer->only ? 1 : DISC_OPACITY};
    for (gint64 i = next_point(layer, 0); i >= 0; i = next_point(layer, i + 1)) {
        CopPoint point = cop_scatter_plot_to_point(
            plot, layer->area, (CopPoint){sides[0].places[i], sides[1].places[i]});
        if (cop_rect_holds(layer->area, point))
            cop_display_list_add_disc(
                list, (CopDisc){point, colour_of(layer, plot->colouring->codes[i])}, style);
    }
}

/* Returns how many points are in view. */
static gint64 fill_bins(const Layer *layer, const Raster *raster, const Ink *inks)
{
    const CopScatterPlot *plot = layer->plot;
    const float *xs = plot->scatter->sides[0].places, *ys = plot->scatter->sides[1].places;
    const guint32 *codes = plot->colouring->codes;
    const float left = (float)plot->visible[0].from, top = (float)plot->visible[1].to;
    const float width = (float)raster->width, height = (float)raster->height;
    const float x_scale = width / (float)cop_span_length(plot->visible[0]);
    const float y_scale = height / (float)cop_span_length(plot->visible[1]);
    const int stride = raster->width;
    Ink *bins = raster->bins;
    gint64 count = 0;
    for (gint64 i = next_point(layer, 0); i >= 0; i = next_point(layer, i + 1)) {
        float x = (xs[i] - left) * x_scale, y = (top - ys[i]) * y_scale;
        if (x >= 0 && x < width && y >= 0 && y < height) {
            bins[(int)y * stride + (int)x] += inks[codes[i]];
            count++;
        }
    }
    return count;
}

/* Adds a disc around each bin that has points to `sums`, and returns the greatest bin. */
static float spread_bins(const Raster *raster, double radius, Ink *sums)
{
    int offsets[(2 * MOST_REACH + 1) * (2 * MOST_REACH + 1)] = {0}, count = 0;
    float weights[G_N_ELEMENTS(offsets)] = {0}, area = 0, greatest = 0;
    for (int y = -raster->reach; y <= raster->reach; y++) {
        for (int x = -raster->reach; x <= raster->reach; x++) {
            offsets[count] = y * raster->stride + x;
            weights[count] = (float)CLAMP(radius + 0.5 - hypot(x, y), 0, 1);
            area += weights[count];
            count += weights[count] > 0;
        }
    }
    for (gsize y = 0; y < (gsize)raster->height; y++) {
        const Ink *bins = raster->bins + y * raster->width;
        Ink *line = sums + (y + raster->reach) * raster->stride + raster->reach;
        for (int x = 0; x < raster->width; x++) {
            Ink bin = bins[x];
            for (int i = 0; bin[3] > 0 && i < count; i++)
                line[x + offsets[i]] += bin * weights[i];
            greatest = MAX(greatest, bin[3]);
        }
    }
    return greatest * area;
}

static void develop(const Raster *raster, const Ink *sums, float greatest, guint32 *pixels)
{
    const float gain = (1 - LONE_OPACITY) / logf(MAX(greatest / 4, 2));
    for (gsize y = 0; y < (gsize)raster->height; y++) {
        const Ink *line = sums + (y + raster->reach) * raster->stride + raster->reach;
        for (int x = 0; x < raster->width; x++) {
            float weight = line[x][3];
            if (weight == 0)
                continue;
            float opacity =
                weight <= 1 ? weight * LONE_OPACITY : LONE_OPACITY + gain * logf(weight);
            Ink ink = line[x] * (MIN(opacity, 1) / weight);
            guint32 alpha = (guint32)(ink[3] * 255);
            pixels[y * raster->width + x] = alpha << 24 | MIN((guint32)ink[0], alpha) << 16 |
                                            MIN((guint32)ink[1], alpha) << 8 |
                                            MIN((guint32)ink[2], alpha);
        }
    }
}

static gboolean draw_image(const Layer *layer, Raster *raster, gint64 count, CopDisplayList *list,
                           GError **error)
{
    double radius = MIN(choose_radius(layer, count) * raster->resolution, MOST_REACH);
    raster->reach = (int)ceil(radius - 0.5);
    raster->stride = raster->width + 2 * raster->reach;
    g_autofree Ink *sums =
        cop_new(Ink, (gint64)raster->stride * (raster->height + 2 * raster->reach), error);
    guint32 *pixels = sums ? cop_new(guint32, (gint64)raster->width * raster->height, error) : NULL;
    if (!pixels)
        return FALSE;
    develop(raster, sums, spread_bins(raster, radius, sums), pixels);
    cop_display_list_add_picture(list,
                                 (CopPicture){pixels, raster->width, raster->height, layer->area});
    return TRUE;
}

static gboolean draw_layer(const Layer *layer, CopDisplayList *list, GError **error)
{
    const CopScatterPlot *plot = layer->plot;
    gint64 count = layer->only ? layer->only->count : plot->scatter->count;
    if (count <= plot->most_discs) {
        draw_discs(layer, list, count);
        return TRUE;
    }
    CopRect area = layer->area;
    Raster raster = {.resolution =
                         MIN(list->resolution, sqrt(MOST_PIXELS / area.width / area.height))};
    raster.width = (int)ceil(area.width * raster.resolution);
    raster.height = (int)ceil(area.height * raster.resolution);
    g_autofree Ink *inks = cop_new(Ink, plot->colouring->keys->len, error);
    g_autofree Ink *bins = raster.bins =
        inks ? cop_new(Ink, (gint64)raster.width * raster.height, error) : NULL;
    if (!bins)
        return FALSE;
    for (guint code = 0; code < plot->colouring->keys->len; code++) {
        CopColour colour = colour_of(layer, code);
        inks[code] =
            (Ink){(float)(colour >> 16), (float)(colour >> 8 & 0xff), (float)(colour & 0xff), 1};
    }
    count = fill_bins(layer, &raster, inks);
    if (count > plot->most_discs)
        return draw_image(layer, &raster, count, list, error);
    draw_discs(layer, list, count);
    return TRUE;
}

gboolean cop_scatter_draw_points(const CopScatterPlot *plot, CopDisplayList *list, CopRect area,
                                 GError **error)
{
    gboolean has_selection = cop_index_set_count(plot->selected) > 0;
    gboolean is_dark = cop_colour_for_text_on(list->theme.background) != 0;
    Layer all = {plot, area, NULL, has_selection, is_dark ? FADED_DARK : FADED_LIGHT};
    Layer selected = {plot, area, plot->selected, FALSE, 0};
    return draw_layer(&all, list, error) && (!has_selection || draw_layer(&selected, list, error));
}
