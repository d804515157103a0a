"""Every benchmark row, with its target."""

from . import datasets
from .datasets import Generated, blobs, chain, duplicates, hub, noise, outliers
from .distances import DistanceCost, DistanceRace, tight_groups
from .joins import FAISS, KD_TREE, RADIUS_SEARCH, CurveCost, DbscanRace, JoinMethods, JoinRace
from .kmeans import KmeansRace
from .peak import ShareOfPeak
from .peers import BLAS, LINKAGE, MST, VECTOR
from .pop import PopGain
from .products import SummaRace
from .ranks import RanksAgainstThreads, SharedWork
from .reading import ReadRace
from .rows import Degenerate, Race, Row, Target, WardGrowth, WardMemory
from .voxels import Parcellation, box, brain
from .window import WindowRows

STANDARD = Generated(blobs, 15_000, 31)
ALL_PEERS = (LINKAGE, VECTOR, BLAS)
MATRIX_PEERS = (LINKAGE, BLAS)  # linkage_vector has neither complete nor average linkage
JOIN_3, JOIN_18 = Generated(blobs, 500_000, 3), Generated(blobs, 100_000, 18)
JOIN_90 = Generated(blobs, 50_000, 90)
SHARED_WORKS = (
    SharedWork("dist", Generated(noise, 20_000, 1000), ("--summary-only",), ("min", "max", "mean")),
    SharedWork("kmeans", Generated(blobs, 300_000, 64), ("-k", "256"), ("inertia",), "--labels"),
    SharedWork("mlp", Generated(blobs, 50_000, 64), ("--target", "1"), ("loss",)),
    SharedWork("hac", Generated(blobs, 150_000, 100), (), output_flag="--tree"),
    SharedWork("join", Generated(blobs, 300_000, 90), ("--selectivity", "30"), ("pairs",)),
)

ROWS: dict[str, Row] = {
    "ward": Race(STANDARD, "ward", ALL_PEERS, Target(10, 30)),
    "ward-deep": Race(Generated(blobs, 12_000, 200), "ward", (BLAS,), Target(5, 15)),
    "genes": Race(datasets.LEUKAEMIA, "average", (BLAS,), Target(5, 15), metric="correlation"),
    "single": Race(STANDARD, "single", ALL_PEERS, Target(8, 30)),
    "complete": Race(STANDARD, "complete", MATRIX_PEERS, Target(4, 12)),
    "average": Race(STANDARD, "average", MATRIX_PEERS, Target(4, 12)),
    "centroid": Race(STANDARD, "centroid", ALL_PEERS, Target(3, 10)),
    "plane": Race(Generated(blobs, 50_000, 2), "ward", (VECTOR,), Target(50, 300)),
    "mst": Race(Generated(blobs, 1_000_000, 2), "single", (MST,), Target(1, 2)),
    "memory": WardMemory(Generated(blobs, 200_000, 100), Target(4, 2, is_cost=True), 100e6),
    "growth": WardGrowth(
        Generated(blobs, 2_000_000, 2), Generated(blobs, 200_000, 2), Target(20, 11, is_cost=True)
    ),
    "degenerate": Degenerate(
        tuple(Generated(shape, 20_000, 24) for shape in (duplicates, chain, hub, outliers)),
        Generated(noise, 20_000, 24),
        ("ward", "single", "complete"),
        Target(10, 2, is_cost=True),
    ),
    "read": ReadRace(Generated(blobs, 60_000, 200), Target(1, 2)),
    "kmeans-thin": KmeansRace(Generated(blobs, 640_000, 8), 8, Target(2, 6)),
    "kmeans-wide": KmeansRace(Generated(blobs, 100_000, 64), 256, Target(3, 12)),
    "distance": DistanceRace(Generated(noise, 16_000, 1000), Target(0.8, 1)),
    "distance-groups": DistanceCost(
        Generated(tight_groups, 8000, 1000), Generated(noise, 8000, 1000)
    ),
    "voxels": Parcellation(box, 200, Target(6, 25)),
    "whole-brain": Parcellation(brain, 300, Target(6, 25), Target(4, 1.5, is_cost=True)),
    "pop": PopGain(Generated(blobs, 30_000, 2), Target(10, 100), Target(20, 200)),
    "join-3": JoinRace(JOIN_3, (KD_TREE,), Target(2.5, 8)),
    "join-18": JoinRace(JOIN_18, (RADIUS_SEARCH, FAISS), Target(8, 50)),
    "join-90": JoinRace(JOIN_90, (RADIUS_SEARCH, FAISS), Target(4, 30)),
    "dbscan": DbscanRace(Generated(blobs, 1_000_000, 2), Target(1, 2)),
    "curve": CurveCost((JOIN_3, JOIN_18, JOIN_90), Target(1.5, 1.1, is_cost=True)),
    "join-methods": JoinMethods(
        (datasets.LETTER, datasets.SHUTTLE, datasets.COVERTYPE, datasets.HIGGS, datasets.SKIN)
    ),
    "ranks": RanksAgainstThreads(SHARED_WORKS, Target(0.75, 0.95)),
    "summa": SummaRace(3000, 2, Target(0.9, 1.2)),
    "peak": ShareOfPeak(Generated(noise, 16_000, 1000), 3000),
    "window": WindowRows(
        Generated(blobs, 60_000, 1_000),
        Generated(blobs, 600, 100),
        Generated(noise, 100_000, 1_000),
        frames=Target(1.5, 1.1, is_cost=True),
        stalls=Target(3, 1, is_cost=True),
        cancelling=Target(1, 0.2, is_cost=True),
    ),
    "noise": Race(Generated(noise, 15_000, 31), "ward", ALL_PEERS),
    "letter": Race(datasets.LETTER, "ward", ALL_PEERS, has_ties=True),
    # Its distance matrix would take 13 GB.
    "shuttle": Race(datasets.SHUTTLE, "ward", (VECTOR,), has_ties=True),
    "fashion": Race(datasets.FASHION, "ward", (BLAS,), has_ties=True),
}
