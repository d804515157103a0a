#include "ui/tui/widgets/branches.h"

#include "ui/scene/scale.h"

#define CELLS_PER_TICK 5
#define CUT_STYLE ((TuiStyle){.ink = TUI_PROBLEM_COLOUR})

/* The sides of a cell that a line reaches. */
enum {
    UP = 1,
    DOWN = 2,
    LEFT = 4,
    RIGHT = 8,
};

static const char *const signs[] = {" ", "│", "│", "│", "─", "┘", "┐", "┤",
                                    "─", "└", "┌", "├", "─", "┴", "┬", "┼"};

typedef struct {
    guint8 sides;
    CopColour ink;
} Cell;

static const CopNode *get_node(const TuiBranches *self, gint64 node)
{
    return &self->outline->dendrogram->nodes[node];
}

static double get_top(const TuiBranches *self)
{
    double top = get_node(self, self->outline->root)->ceiling;
    return isnormal(top) ? top : 1;
}

/* The first column is above the root, and the last is for leaves alone. */
static int count_steps(const TuiBranches *self)
{
    return MAX(self->area.width - 3, 1);
}

static int to_column(const TuiBranches *self, double height)
{
    double fraction = CLAMP(height / get_top(self), 0, 1);
    return 1 + (int)lround((1 - (self->is_spread ? sqrt(fraction) : fraction)) * count_steps(self));
}

static int get_column(const TuiBranches *self, gint64 node)
{
    return get_node(self, node)->size == 1 ? self->area.width - 1
                                           : to_column(self, get_node(self, node)->height);
}

double tui_branches_get_height(const TuiBranches *self, int x)
{
    double fraction = (double)(x - self->area.x - 1) / count_steps(self);
    return fraction < 0 ? INFINITY
                        : pow(MAX(1 - fraction, 0), self->is_spread ? 2 : 1) * get_top(self);
}

int tui_branches_find_cut(const TuiBranches *self)
{
    double height = cop_dendrogram_cut_height(self->outline->dendrogram, self->cut->count);
    return self->area.x + (height > get_top(self) ? 0 : to_column(self, height));
}

const CopCluster *tui_branches_find_cluster(const TuiBranches *self, gint64 node)
{
    const CopCluster *cluster = cop_cut_find(self->cut, get_node(self, node)->first);
    return self->cut->count > 1 && cluster->size >= get_node(self, node)->size ? cluster : NULL;
}

static CopColour get_ink(const TuiBranches *self, gint64 node)
{
    const CopCluster *cluster = tui_branches_find_cluster(self, node);
    return cluster ? TUI_RGB(cluster->colour) : 0;
}

static void mark(const TuiBranches *self, Cell *cells, int column, gint64 line, int sides,
                 CopColour ink)
{
    Cell *cell = &cells[(line - self->top) * self->area.width + column];
    cell->ink = cell->sides ? cell->ink : ink;
    cell->sides |= sides;
}

static gboolean is_in_view(const TuiBranches *self, gint64 line)
{
    return line >= self->top && line < self->top + self->area.height;
}

/* After an inversion the child is left of its parent. */
static void trace_stem(const TuiBranches *self, Cell *cells, int from, gint64 child)
{
    gint64 line = self->outline->stems[child];
    if (!is_in_view(self, line))
        return;
    int to = get_column(self, child), left = MIN(from, to), right = MAX(from, to);
    gboolean is_tip = !self->outline->is_open[child];
    for (int column = left; column <= right; column++)
        mark(self, cells, column, line,
             (column > left ? LEFT : 0) | (column < right || is_tip ? RIGHT : 0),
             get_ink(self, child));
}

static void trace_merge(const TuiBranches *self, Cell *cells, gint64 node)
{
    const CopNode *merge = get_node(self, node);
    gint64 one = self->outline->stems[merge->heavy], other = self->outline->stems[merge->light];
    gint64 upper = MIN(one, other), lower = MAX(one, other);
    gint64 first = MAX(upper, self->top), last = MIN(lower, self->top + self->area.height - 1);
    if (first > last)
        return;
    int column = get_column(self, node);
    CopColour ink = get_ink(self, node);
    for (gint64 line = first; line <= last; line++)
        mark(self, cells, column, line, (line > upper ? UP : 0) | (line < lower ? DOWN : 0), ink);
    trace_stem(self, cells, column, merge->heavy);
    trace_stem(self, cells, column, merge->light);
}

/* A folded branch is a bar from its own height to the leaves, behind any line that is there. */
static void draw_line(const TuiBranches *self, const Cell *cells, gint64 line, gboolean is_cursor)
{
    gint64 tip = self->outline->tips[line];
    int y = self->area.y + (int)(line - self->top), cut = tui_branches_find_cut(self);
    int bar = get_node(self, tip)->size > 1 ? get_column(self, tip) : self->area.width;
    for (int column = 0; column < self->area.width; column++) {
        const Cell *cell = &cells[column];
        int x = self->area.x + column;
        if (column >= bar && !(cell->sides & (UP | DOWN)))
            tui_put(x, y, (TuiStyle){.ink = get_ink(self, tip), .bold = is_cursor}, "━");
        else if (cell->sides)
            tui_put(x, y, (TuiStyle){.ink = cell->ink}, signs[cell->sides]);
        else if (x == cut)
            tui_put(x, y, CUT_STYLE, "┊");
    }
}

void tui_branches_draw(const TuiBranches *self, gint64 cursor)
{
    const TuiOutline *outline = self->outline;
    g_autofree Cell *cells = g_new0(Cell, (gsize)self->area.width * self->area.height);
    for (gint64 i = 0; i < outline->n_lines - 1; i++)
        trace_merge(self, cells, outline->merges[i]);
    trace_stem(self, cells, 0, outline->root);
    for (gint64 line = self->top; line < outline->n_lines && is_in_view(self, line); line++)
        draw_line(self, cells + (line - self->top) * self->area.width, line, line == cursor);
}

void tui_branches_draw_axis(const TuiBranches *self, int y)
{
    double step =
        cop_round_step(get_top(self) / count_steps(self) * (self->is_spread ? 1 : CELLS_PER_TICK));
    int cut = tui_branches_find_cut(self), free_until = self->area.x + self->area.width + 1;
    for (int i = 0; isnormal(step) && i * step <= get_top(self); i++) {
        g_autofree char *label = cop_format_number(i * step, 3);
        int width = tui_text_measure(label);
        int x = MAX(self->area.x + to_column(self, i * step) - width / 2, self->area.x);
        if (x + width < free_until && (cut < x || cut >= x + width)) {
            tui_write(&(TuiRect){x, y, width, 1}, TUI_DIM, label);
            free_until = x;
        }
    }
    tui_put(cut, y, CUT_STYLE, "▼");
}

gint64 tui_branches_find_merge(const TuiBranches *self, int x, int y)
{
    const TuiOutline *outline = self->outline;
    gint64 line = self->top + y - self->area.y, found = -1;
    int least = 2;
    for (gint64 i = 0; i < outline->n_lines - 1; i++) {
        const CopNode *merge = get_node(self, outline->merges[i]);
        gint64 one = outline->stems[merge->heavy], other = outline->stems[merge->light];
        if (line < MIN(one, other) || line > MAX(one, other))
            continue;
        int distance = ABS(self->area.x + get_column(self, outline->merges[i]) - x);
        if (distance < least) {
            least = distance;
            found = outline->merges[i];
        }
    }
    return found;
}
