#include "ui/scene/blocks.h"

#define GAP 5
#define MAX_SHARE_OF_GAPS 0.2

/* A gap closes as it nears the edge of the view, so that nothing jumps while panning. */
static double gap_before(const CopGroups *groups, guint group, CopSpan visible, double room)
{
    double position = (double)groups->starts[group];
    if (position <= visible.from || position >= visible.to)
        return 0;
    double full = MIN(GAP, MAX_SHARE_OF_GAPS * room / groups->count);
    double inside = MIN(position - visible.from, visible.to - position);
    return full * MIN(1, MAX(inside, inside / cop_span_length(visible) * room / (2 * GAP)));
}

double cop_blocks_measure_gaps(const CopGroups *groups, CopSpan visible, double room)
{
    double gaps = 0;
    for (guint group = 1; group < groups->count; group++)
        gaps += gap_before(groups, group, visible, room);
    return gaps;
}

void cop_blocks_arrange(CopBlocks *blocks, const CopGroups *groups, CopRuler whole)
{
    CopSpan visible = whole.positions;
    double room = cop_span_length(whole.points), point = whole.points.from;
    blocks->cell_size =
        (room - cop_blocks_measure_gaps(groups, visible, room)) / cop_span_length(visible);
    blocks->count = blocks->first_group = 0;
    if (groups->count == 0)
        blocks->rulers[blocks->count++] = whole;
    for (guint group = 0; group < groups->count; group++) {
        CopSpan all = {(double)groups->starts[group], (double)groups->starts[group + 1]};
        CopSpan positions = cop_span_intersect(all, visible);
        if (cop_span_length(positions) <= 0)
            continue;
        if (blocks->count == 0)
            blocks->first_group = group;
        double from = point + gap_before(groups, group, visible, room);
        point = from + cop_span_length(positions) * blocks->cell_size;
        blocks->rulers[blocks->count++] = (CopRuler){positions, {round(from), round(point)}};
    }
}

static double place(const CopBlocks *blocks, double position, gboolean is_end)
{
    const CopRuler *ruler = blocks->rulers;
    while (ruler + 1 < blocks->rulers + blocks->count &&
           (is_end ? position > ruler->positions.to : position >= ruler->positions.to))
        ruler++;
    double inside = CLAMP(position, ruler->positions.from, ruler->positions.to);
    return cop_ruler_to_point(ruler, inside) + (position - inside) * blocks->cell_size;
}

double cop_blocks_to_point(const CopBlocks *blocks, double position)
{
    return place(blocks, position, FALSE);
}

CopSpan cop_blocks_to_points(const CopBlocks *blocks, double from, double to)
{
    CopSpan view = {blocks->rulers[0].points.from, blocks->rulers[blocks->count - 1].points.to};
    return cop_span_intersect((CopSpan){place(blocks, from, FALSE), place(blocks, to, TRUE)}, view);
}

double cop_blocks_to_position(const CopBlocks *blocks, double point)
{
    const CopRuler *ruler = blocks->rulers;
    while (ruler + 1 < blocks->rulers + blocks->count && point >= ruler->points.to)
        ruler++;
    if (cop_span_contains(ruler->points, point))
        return cop_ruler_to_position(ruler, point);
    if (point >= ruler->points.to)
        return ruler->positions.to + (point - ruler->points.to) / blocks->cell_size;
    double before = ruler == blocks->rulers ? ruler->points.from - point : 0;
    return ruler->positions.from - before / blocks->cell_size;
}
