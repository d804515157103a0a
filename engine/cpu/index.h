/* What the CPU's three indexes share: a k-d tree for few dimensions, and for more a ball tree over
 * the integer filter or, if the measure is not Euclidean, plain tiles. */
#pragma once

#include "cpu/cpu.h"
#include "cpu/search.h"

CopIndex *cop_cpu_index_new(const CopSites *sites, CopContext *context, GError **error);
double cop_cpu_index_bytes(const CopMeasure *measure, double count, int threads);

typedef struct CopCpuIndex CopCpuIndex;
struct CopCpuIndex {
    CopIndex index;
    const CopSites *sites;
    CopContext *context;

    /* Queries are searched for in packets. Those with close slots, if there are slots, go together.
     */
    int packet_size;
    const gint32 *slot_of;
    gsize scratch_bytes;
    char *scratch; /* for each thread, a packet of searches and then `scratch_bytes` */

    /* Offers each search the sites of other groups. */
    void (*search)(const CopCpuIndex *index, CopSearch *const *searches, int count, void *scratch);
};

#define COP_MOST_PACKET 96

/* Sets `index.scan`, `sites`, `context` and `scratch`; the caller has set the rest. Free `scratch`
 * with g_free(). */
gboolean cop_cpu_index_init(CopCpuIndex *index, const CopSites *sites, CopContext *context,
                            GError **error);

void *cop_cpu_index_scratch(const CopCpuIndex *index, int thread);

/* Returns the ids of the sites that are not gone, to be freed with g_free(). */
gint32 *cop_list_live_sites(const CopSites *sites, gint32 *count, GError **error);

/* Every rule for the value of two sites has one form of lower bound. With Q the squared distance
 * between their located points, it is
 *     (Q COP_LOCATION_SHRINK + bias + other bias) 2 / (lightness + other lightness). */
typedef struct {
    double bias, lightness;
} CopSiteTerms;

#define COP_LOCATION_SHRINK (1 - 0x1p-16)

/* Returns the site as a plain point, which is its anchor or is written to `buffer`. */
const double *cop_site_locate(const CopSites *sites, gint32 id, double *buffer,
                              CopSiteTerms *terms);

/* The terms that bound those of both. */
static inline CopSiteTerms cop_terms_unite(CopSiteTerms a, CopSiteTerms b)
{
    return (CopSiteTerms){MIN(a.bias, b.bias), MAX(a.lightness, b.lightness)};
}

/* The value's lower bound times the mean lightness, which spares a division. */
static inline double cop_terms_numerator(double squared, CopSiteTerms a, CopSiteTerms b)
{
    return squared * COP_LOCATION_SHRINK + (a.bias + b.bias);
}

static inline double cop_terms_mean_lightness(CopSiteTerms a, CopSiteTerms b)
{
    return (a.lightness + b.lightness) / 2;
}

static inline gboolean cop_terms_admit(double squared, CopSiteTerms a, CopSiteTerms b, double limit)
{
    return cop_terms_numerator(squared, a, b) < limit * cop_terms_mean_lightness(a, b);
}

CopIndex *cop_kd_tree_new(const CopSites *sites, CopContext *context, GError **error);
CopIndex *cop_ball_tree_new(const CopSites *sites, CopContext *context, GError **error);
CopIndex *cop_flat_index_new(const CopSites *sites, CopContext *context, GError **error);
double cop_kd_tree_bytes(const CopMeasure *measure, double count, int threads);
double cop_ball_tree_bytes(const CopMeasure *measure, double count, int threads);
