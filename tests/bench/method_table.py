"""Our time and peak memory for each linkage and metric."""

from .catalogue import STANDARD
from .datasets import Generated, gappy_blobs
from .ours import time_ours
from .report import format_bytes, format_seconds, print_header, print_row
from .rows import Settings

GENERAL_LINKAGES = ["single", "complete", "average", "weighted"]
EUCLIDEAN_LINKAGES = ["centroid", "median", "ward"]
METRIC_FLAGS = [
    "euclidean",
    "sqeuclidean",
    "cityblock",
    "chebyshev",
    "minkowski --p 3",
    "cosine",
    "correlation",
    "spearman",
]


def print_method_tables(settings: Settings) -> None:
    linkages = GENERAL_LINKAGES + EUCLIDEAN_LINKAGES
    gappy = Generated(gappy_blobs, STANDARD.rows, STANDARD.columns)
    for dataset, remark in ((STANDARD, "no"), (gappy, "5% of the")):
        points = settings.load(dataset)
        print(f"\nBlobs, {len(points):,} x {points.shape[1]}, with {remark} values missing:")
        print_header(["metric", *linkages])
        for metric in METRIC_FLAGS:
            cells = dict.fromkeys(linkages, "")
            for linkage in linkages if metric == "euclidean" else GENERAL_LINKAGES:
                run = time_ours(
                    settings.program, points, "--linkage", linkage, "--metric", *metric.split()
                )
                cells[linkage] = f"{format_seconds(run.seconds)}, {format_bytes(run.peak_bytes)}"
            print_row([metric, *cells.values()])
