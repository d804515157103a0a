/* Centroid and median linkage. A merge can bring clusters nearer, so only the least pair of all may
 * merge. A shortlist speaks for the clusters that existed when it was made; a later cluster's own
 * list covers its pairs with the earlier ones. */
#include "algorithms/hac/heap.h"
#include "algorithms/hac/inherit.h"
#include "algorithms/hac/means.h"
#include "core/memory.h"

#define NONE (-1)
#define NEVER G_MAXINT32
#define MERGES_BETWEEN_REPORTS 256

/* Times count merges. */
typedef struct {
    gint32 born; /* NEVER once it is gone */
    gint32 listed;
    gint32 older, newer; /* among the living clusters that came from a merge */
} Cluster;

typedef struct {
    CopHacProblem *problem;
    CopMeans means;
    CopHeap heap;
    Cluster *clusters;
    gint32 now, newest;
} Greedy;

static CopShortlist *list_of(const Greedy *greedy, gint32 id)
{
    return cop_shortlist_of(&greedy->means.lists, id);
}

/* A bound goes before every exact value that equals it. */
static void enqueue(Greedy *greedy, gint32 id)
{
    const CopShortlist *list = list_of(greedy, id);
    CopHeapEntry entry = {list->bound * COP_BOUND_MARGIN * COP_BOUND_MARGIN, (guint64)id, id};
    if (list->nearest != NONE) {
        guint64 a = (guint64)greedy->problem->names[id];
        guint64 b = (guint64)greedy->problem->names[list->nearest];
        entry = (CopHeapEntry){list->value, (MIN(a, b) + 1) << 32 | MAX(a, b), id};
    }
    cop_heap_set(&greedy->heap, entry);
}

static void keep_candidates_born_by(const Greedy *greedy, CopShortlist *list, gint32 time)
{
    int length = 0;
    for (int i = 0; i < list->length; i++) {
        list->candidates[length] = list->candidates[i];
        length += greedy->clusters[list->candidates[i].id].born <= time;
    }
    list->length = length;
}

static void settle(Greedy *greedy, gint32 id)
{
    cop_shortlist_settle(list_of(greedy, id), id, cop_sites_value, &greedy->means.sites,
                         greedy->problem->names);
    enqueue(greedy, id);
}

static void retire(Greedy *greedy, gint32 id)
{
    Cluster *cluster = &greedy->clusters[id];
    if (cluster->born > 0) {
        if (cluster->older != NONE)
            greedy->clusters[cluster->older].newer = cluster->newer;
        *(cluster->newer != NONE ? &greedy->clusters[cluster->newer].older : &greedy->newest) =
            cluster->older;
    }
    cluster->born = NEVER;
}

/* The parents' lists do not cover the clusters born after `time`. Past some number of those, a
 * scan is cheaper than evaluating them. */
static gboolean newcomers_are_few(const Greedy *greedy, gint32 time)
{
    const Cluster *clusters = greedy->clusters;
    gboolean scans_are_cheap = greedy->means.sites.measure.dimensions <= COP_FEW_DIMENSIONS;
    gint32 allowed = scans_are_cheap ? 8 : 64 + greedy->means.living / 128;
    for (gint32 c = greedy->newest; c != NONE && clusters[c].born > time; c = clusters[c].older)
        if (--allowed < 0)
            return FALSE;
    return TRUE;
}

static void add_newcomers(Greedy *greedy, gint32 id, gint32 time)
{
    const Cluster *clusters = greedy->clusters;
    for (gint32 c = greedy->newest; c != NONE && clusters[c].born > time; c = clusters[c].older)
        cop_shortlist_add(list_of(greedy, id), greedy->means.lists.width,
                          cop_candidate(c, cop_sites_value(&greedy->means.sites, id, c)));
}

static gboolean rescan(Greedy *greedy, gint32 id, GError **error)
{
    if (!cop_means_scan(&greedy->means, &(CopScan){&id, 1, .lists = &greedy->means.lists}, error))
        return FALSE;
    greedy->clusters[id].listed = greedy->now;
    enqueue(greedy, id);
    return TRUE;
}

static gboolean merge(Greedy *greedy, gint32 a, gint32 b, GError **error)
{
    CopHacProblem *problem = greedy->problem;
    gint32 kept = problem->names[a] < problem->names[b] ? a : b, gone = a + b - kept;
    CopPair pair = {kept, gone, list_of(greedy, a)->value, problem->sizes[kept],
                    problem->sizes[gone]};
    cop_steps_add(&problem->steps, problem->names[a], problem->names[b], pair.value);
    problem->sizes[kept] += pair.gone_size;
    cop_means_merge(&greedy->means, &pair, 1);
    cop_heap_remove(&greedy->heap, gone);

    gint32 covered = MIN(greedy->clusters[a].listed, greedy->clusters[b].listed);
    retire(greedy, a);
    retire(greedy, b);
    keep_candidates_born_by(greedy, list_of(greedy, a), covered);
    keep_candidates_born_by(greedy, list_of(greedy, b), covered);
    gboolean inherits = newcomers_are_few(greedy, covered);
    if (inherits) {
        cop_inherit_shortlist(&greedy->means.lists, problem->linkage, &pair, problem->sizes, 1);
        add_newcomers(greedy, kept, covered);
    }

    greedy->now++;
    greedy->clusters[kept] = (Cluster){greedy->now, greedy->now, greedy->newest, NONE};
    if (greedy->newest != NONE)
        greedy->clusters[greedy->newest].newer = kept;
    greedy->newest = kept;
    if (!inherits)
        return rescan(greedy, kept, error);
    settle(greedy, kept);
    return TRUE;
}

static gboolean take_least(Greedy *greedy, GError **error)
{
    gint32 id = greedy->heap.entries[0].id;
    CopShortlist *list = list_of(greedy, id);
    if (list->nearest == NONE)
        return rescan(greedy, id, error);
    if (greedy->clusters[list->nearest].born > greedy->clusters[id].listed) {
        keep_candidates_born_by(greedy, list, greedy->clusters[id].listed);
        settle(greedy, id);
        return TRUE;
    }
    if (greedy->now % MERGES_BETWEEN_REPORTS == 0) {
        CopContext *context = greedy->problem->context;
        cop_context_progress(context, (double)greedy->now / greedy->problem->points.count);
        if (!cop_context_continue(context, error))
            return FALSE;
    }
    return merge(greedy, id, list->nearest, error);
}

gboolean cop_hac_greedy_on_means(CopHacProblem *problem, GError **error)
{
    gint32 count = problem->points.count;
    g_autofree Cluster *clusters = cop_new(Cluster, count, error);
    Greedy greedy = {.problem = problem, .clusters = clusters, .newest = NONE};
    gboolean ok = clusters != NULL && cop_heap_init(&greedy.heap, count, error) &&
                  cop_means_init(&greedy.means, problem, error);
    for (gint32 id = 0; ok && id < count; id++)
        enqueue(&greedy, id);
    while (ok && greedy.means.living > 1)
        ok = take_least(&greedy, error);
    cop_heap_clear(&greedy.heap);
    cop_means_clear(&greedy.means);
    return ok;
}
