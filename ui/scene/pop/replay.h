/* A PoP run as it stood after any number of its merges. The window, the figure and the terminal all
 * draw this. */
#pragma once

#include "ui/scene/dendrogram.h"
#include "ui/scene/pop/cell-index.h"

/* What a cell holds: a cluster, or under single linkage a row. */
typedef struct {
    CopPopPoint point;
    gint64 cells; /* how many hold it; 0 once it has merged into another */
} CopMember;

typedef struct {
    gint64 held, shared; /* members now, and those of them that another cell holds too */
} CopLoad;

/* Read its members; only the functions below change them. */
typedef struct {
    CopResult *result;
    CopPopRecord record;
    gboolean holds_rows;       /* single linkage */
    CopSpan extent[2];         /* of the points; either may have no length */
    CopDendrogram *dendrogram; /* NULL until the run has ended */
    CopCellIndex **indexes;    /* by phase */

    gint64 step;  /* the merges that have been made */
    gint64 phase; /* from 0 */
    double delta;
    const CopPopCell *cells; /* of the phase */
    gint64 n_cells;
    CopLoad *loads;       /* by cell */
    double greatest_load; /* now, or at the start of the phase */
    CopMember *members;   /* each at its first row */
    gint64 n_shared;
} CopReplay;

/* `result` must have a record. A finished run starts at its first phase, and one that is under way
 * at its newest merge. O(n + cells). */
CopReplay *cop_replay_new(CopResult *result, GError **error);
void cop_replay_free(CopReplay *replay);

/* Each keeps within the run, and costs O(n). A step is in the phase that makes the next merge. */
void cop_replay_seek(CopReplay *replay, gint64 step);
void cop_replay_seek_phase(CopReplay *replay, gint64 phase);

/* Goes to the start of the next phase (1), or back (-1) to that of this one or the one before. */
void cop_replay_skip(CopReplay *replay, int direction);

/* The timeline runs from 0 to 1, and halves the clusters in equal times, so that the few late
 * merges, during which the cells coarsen, have as much of it as the many early ones. */
double cop_replay_step_to_time(const CopReplay *replay, gint64 step);
gint64 cop_replay_time_to_step(const CopReplay *replay, double time);

/* The part of a cell that no other reaches; a side may have a negative length. */
void cop_replay_get_core(const CopReplay *replay, gint64 cell, CopSpan core[2]);

/* Returns the cell of the phase whose own box has `point`, or -1. */
gint64 cop_replay_find_cell(const CopReplay *replay, CopPopPoint point);

/* The texts, to be freed with g_free(). "Phase 2 of 9"; "400 cells, δ = 0.25, …"; "Merge 12 of
 * 149 …"; three lines about a cell; and the name of a direction of the plane. */
char *cop_replay_describe_phase(const CopReplay *replay);
char *cop_replay_describe_cells(const CopReplay *replay);
char *cop_replay_describe_step(const CopReplay *replay);
char *cop_replay_describe_cell(const CopReplay *replay, gint64 cell);
char *cop_replay_describe_side(const CopReplay *replay, int side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopReplay, cop_replay_free)
