/* One slice. */
#include "ui/scene/plot-frame.h"
#include "ui/scene/slices/slices.h"
#include <math.h>

#define FADED_SHARE 0.4 /* of the opacity, outside the selection */
#define BORDER_DARKNESS 0.45
#define MASK_OPACITY 0.2
#define CROSSHAIR_GAP 5
#define LETTER_INSET 9

enum {
    BLACK = 0x000000,
    WHITE = 0xffffff,
    MASK_COLOUR = 0x3f93d9,
    CROSSHAIR_COLOUR = 0xf2f2f2,
    LEAST_POINTS_FOR_BORDERS = 2,
};

typedef struct {
    guint32 colour;
    gint64 parcel; /* its label; 0 in a mask with no parcels, and -1 outside */
    gboolean is_outlined;
} Cell;

static gint64 count_cells(const CopBrain *brain, int world_axis)
{
    const int axis = brain->orientation.axis[world_axis];
    return brain->high[axis] - brain->low[axis];
}

double cop_slices_get_extent(const CopSlices *slices, int world_axis)
{
    const CopBrain *brain = slices->brain;
    return (double)count_cells(brain, world_axis) *
           cop_space_voxel_size(&brain->volume->space, brain->orientation.axis[world_axis]);
}

/* Cells count from the panel's left, or from its top. Turning them is its own inverse. */
static gint64 turn(const CopBrain *brain, int world_axis, gboolean is_up, gint64 cell)
{
    return brain->orientation.reversed[world_axis] != is_up
               ? count_cells(brain, world_axis) - 1 - cell
               : cell;
}

static void set_index(const CopBrain *brain, int world_axis, gboolean is_up, gint64 cell,
                      gint64 index[3])
{
    const int axis = brain->orientation.axis[world_axis];
    index[axis] = brain->low[axis] + turn(brain, world_axis, is_up, cell);
}

/* Where the middle of the crosshair's cell is, as a share of the panel. */
static double locate_cursor(const CopSlices *slices, int world_axis, gboolean is_up)
{
    const CopBrain *brain = slices->brain;
    const int axis = brain->orientation.axis[world_axis];
    const gint64 cell = turn(brain, world_axis, is_up, slices->cursor[axis] - brain->low[axis]);
    return ((double)cell + 0.5) / (double)count_cells(brain, world_axis);
}

void cop_panel_point_at(const CopPanel *panel, CopSlices *slices, CopPoint point)
{
    const double shares[2] = {(point.x - panel->rect.x) / panel->rect.width,
                              (point.y - panel->rect.y) / panel->rect.height};
    for (int is_up = 0; is_up < 2; is_up++) {
        const int world_axis = is_up ? panel->up : panel->across;
        const double cells = (double)count_cells(slices->brain, world_axis);
        set_index(slices->brain, world_axis, is_up,
                  (gint64)fmin(fmax(shares[is_up] * cells, 0), cells - 1), slices->cursor);
    }
}

static CopColour blend(CopColour under, CopColour over, double opacity)
{
    const guint32 share = (guint32)(256 * opacity), rest = 256 - share;
    return (((under & 0xff00ff) * rest + (over & 0xff00ff) * share) >> 8 & 0xff00ff) |
           (((under & 0xff00) * rest + (over & 0xff00) * share) >> 8 & 0xff00);
}

static Cell look_at(const CopSlices *slices, const CopCluster *current, const gint64 index[3])
{
    const CopBrain *brain = slices->brain;
    const gint64 position = cop_space_position(&brain->volume->space, index);
    const gint64 row = brain->rows[position];
    const double level =
        (brain->volume->mean[position] - brain->black) / (brain->white - brain->black);
    const CopColour grey = 0x010101 * (guint32)(255 * fmin(fmax(level, 0), 1));
    if (row < 0 || slices->opacity == 0)
        return (Cell){grey, -1, FALSE};

    const CopCluster *parcel = slices->cut ? cop_cut_find(slices->cut, brain->places[row]) : NULL;
    const gboolean is_selected = cop_index_set_contains(slices->selected, row);
    const double opacity = is_selected        ? (1 + slices->opacity) / 2
                           : !parcel          ? MASK_OPACITY
                           : slices->selected ? FADED_SHARE * slices->opacity
                                              : slices->opacity;
    return (Cell){blend(grey, parcel ? parcel->colour : MASK_COLOUR, opacity),
                  parcel ? parcel->label : 0, parcel && parcel == current};
}

/* With few colours, only a border tells some neighbours apart. */
static CopColour shade(const Cell *cell, const Cell *right, const Cell *below)
{
    if (cell->is_outlined != right->is_outlined || cell->is_outlined != below->is_outlined)
        return WHITE;
    if (cell->parcel != right->parcel || cell->parcel != below->parcel)
        return blend(cell->colour, BLACK, BORDER_DARKNESS);
    return cell->colour;
}

/* Gives the cells of one line of pixels. */
static void look_along(const CopPanel *panel, const CopSlices *slices, gint64 line, int width,
                       Cell *cells)
{
    const CopBrain *brain = slices->brain;
    const CopCluster *current = cop_slices_get_parcel(slices);
    const gint64 across = count_cells(brain, panel->across);
    gint64 index[3] = {slices->cursor[0], slices->cursor[1], slices->cursor[2]}, last = -1;
    set_index(brain, panel->up, TRUE, line, index);
    for (int x = 0; x < width; x++) {
        const gint64 column = (2L * x + 1) * across / (2L * width);
        set_index(brain, panel->across, FALSE, column, index);
        cells[x] = column == last ? cells[x - 1] : look_at(slices, current, index);
        last = column;
    }
}

/* Borders are `thickness` pixels wide, so each pixel is compared with those that far on. */
static void paint(const CopPanel *panel, const CopSlices *slices, int thickness,
                  CopPicture *picture)
{
    const int width = picture->width, height = picture->height;
    const gint64 count = count_cells(slices->brain, panel->up);
    const gboolean has_borders = height >= count * thickness * LEAST_POINTS_FOR_BORDERS;
    g_autofree Cell *cells = g_new0(Cell, 2L * width);
    gint64 lines[2] = {-1, -1};
    for (int y = 0; y < height; y++) {
        for (gint64 i = 0; i < 2; i++) {
            const gint64 line =
                (2 * MIN(y + i * thickness, height - 1) + 1) * count / (2L * height);
            if (line != lines[i])
                look_along(panel, slices, lines[i] = line, width, cells + i * width);
        }
        for (int x = 0; x < width; x++) {
            const Cell *right = &cells[MIN(x + thickness, width - 1)];
            picture->pixels[(gsize)y * width + x] =
                0xff000000 |
                (has_borders ? shade(&cells[x], right, &cells[width + x]) : cells[x].colour);
        }
    }
}

static void draw_crosshair(const CopPanel *panel, const CopSlices *slices, CopDisplayList *list)
{
    const CopRect r = panel->rect;
    const double x = r.x + r.width * locate_cursor(slices, panel->across, FALSE);
    const double y = r.y + r.height * locate_cursor(slices, panel->up, TRUE);
    const CopPoint ends[4][2] = {{{r.x, y}, {x - CROSSHAIR_GAP, y}},
                                 {{x + CROSSHAIR_GAP, y}, {r.x + r.width, y}},
                                 {{x, r.y}, {x, y - CROSSHAIR_GAP}},
                                 {{x, y + CROSSHAIR_GAP}, {x, r.y + r.height}}};
    cop_display_list_begin_clip(list, r);
    for (int i = 0; i < 4; i++)
        cop_display_list_add_line(list, ends[i][0], ends[i][1],
                                  (CopPen){CROSSHAIR_COLOUR, 1, TRUE});
    cop_display_list_end_clip(list);
}

static void draw_letters(const CopPanel *panel, CopDisplayList *list)
{
    static const char *const letters[3][2] = {{"L", "R"}, {"P", "A"}, {"I", "S"}};
    const CopRect r = panel->rect;
    const CopTextStyle style = {{11.5, TRUE}, WHITE, COP_ALIGN_CENTRE, FALSE, 0};
    const double y = r.y + r.height / 2, x = r.x + r.width / 2;
    cop_display_list_add_text(list, letters[panel->across][0], (CopPoint){r.x - LETTER_INSET, y},
                              style);
    cop_display_list_add_text(list, letters[panel->across][1],
                              (CopPoint){r.x + r.width + LETTER_INSET, y}, style);
    cop_display_list_add_text(list, letters[panel->up][1], (CopPoint){x, r.y - LETTER_INSET},
                              style);
}

void cop_panel_draw(const CopPanel *panel, const CopSlices *slices, CopDisplayList *list)
{
    CopPicture picture = {.width = (int)lround(panel->rect.width * list->resolution),
                          .height = (int)lround(panel->rect.height * list->resolution),
                          .rect = panel->rect};
    if (picture.width < 1 || picture.height < 1)
        return;
    picture.pixels = g_try_new(guint32, (gsize)picture.width * picture.height);
    if (!picture.pixels)
        return;
    paint(panel, slices, MAX((int)list->resolution, 1), &picture);
    cop_display_list_add_picture(list, picture);
    draw_crosshair(panel, slices, list);
    if (cop_space_is_placed(&slices->brain->volume->space))
        draw_letters(panel, list);
}
