"""The tree, the heatmap, the scatter plot and the charts, by keys and by mouse."""

import re

import numpy as np
import pytest
from coppice_process import IRIS
from reference import blobs
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from terminal_driver import number

FOLDED = r"▸ ([\d,]+) rows"


def open_tree(tui, coppice, data, *flags, **options):
    coppice.run("hac", coppice.source(data), *flags, "-o", "result.h5")
    tui.start("result.h5", **options).show("Tree").wait(r"cut at|not cut")
    return tui


def named(coppice, points):
    lines = [f"g{i}\t" + "\t".join(map(str, row)) for i, row in enumerate(points)]
    header = "\t".join(["id", *(f"s{j}" for j in range(len(points[0])))])
    return coppice.write("named.tsv", "\n".join([header, *lines]) + "\n")


@pytest.mark.sanitized
def test_small_tree_is_drawn_to_scale(tui, coppice):
    open_tree(tui, coppice, named(coppice, [[0], [1], [3], [7]]), "--linkage", "single")
    lines = tui.wait(r"(.* g3\n.* g2\n.* g0\n.* g1)$")[1].split("\n")
    root, middle, lowest = (lines[i + 1].index("└") for i in range(3))
    assert (lowest - root) / (middle - root) == pytest.approx((4 - 1) / (4 - 2), abs=0.1)


@pytest.mark.sanitized
def test_folding_keeps_every_row_and_gives_exact_means(tui, coppice):
    points = blobs(300, 5)
    tree = linkage(points, "ward")
    order, labels = leaves_list(tree), fcluster(tree, 4, "maxclust")
    runs = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    open_tree(tui, coppice, named(coppice, points), "-k", 4)

    tui.press("f").expect(lambda: tui.find_all(FOLDED), [str(len(run)) for run in runs])
    mean = tui.press("Down", ".", ".").wait(rf"{len(runs[1])} rows joined.*s2: mean (\S+)\n")[1]
    assert number(mean) == pytest.approx(points[runs[1], 2].mean(), rel=1e-4)
    tui.press("Enter").wait(f"{len(runs[1])} of 300 rows")
    tui.press("0", "A", "Home").expect(
        lambda: tui.find_all(r" g(\d+) *[│┃]$"), [str(row) for row in order[:17]]
    )
    tui.press("f", "Left", "Left", "Left").expect(lambda: tui.find_all(FOLDED), ["300"])


@pytest.mark.sanitized
def test_heatmap_is_blue_below_zero_and_red_above(tui, coppice):
    points = np.random.default_rng(1).choice([-1.0, 1.0], (10, 6))
    open_tree(tui, coppice, named(coppice, points))
    left, top = tui.locate("s0 +s1")
    width = tui.locate("s1 +s2")[0] - left
    order = leaves_list(coppice.tree("named.tsv"))

    def signs():
        cube = (
            np.array(
                [
                    line[left + 1 : left + 6 * width : width]
                    for line in tui.papers()[top + 1 : top + 11]
                ]
            )
            - 16
        )
        return np.sign(cube // 36 - cube % 6).tolist()

    tui.expect(signs, points[order].tolist())
    tui.show("Heatmap").wait("10 rows . 6 columns")
    value = tui.press("Down", "Right").wait(r" s1 +(\S+)\n")[1]
    assert number(value) == points[order[1], 1]


@pytest.mark.sanitized
def test_search_unfolds_to_names_and_lists_their_cluster(tui, coppice):
    table = named(coppice, blobs(500, 3))
    labels = coppice.labels(table, "-k", 5)
    open_tree(tui, coppice, table, "-k", 5)
    tui.press("/").enter("G123").wait("Match 1 of 1 in the rows: g123")
    label = labels[123]
    tui.press("m").wait(rf"{np.sum(labels == label)} rows in cluster {label}$")
    tui.until(lambda: len(tui.find_all(r" g(\d+) ")) >= 15, tui.screen)
    assert {labels[int(row)] for row in tui.find_all(r" g(\d+) ")} == {label}

    tui.press("/").paste("g1\ng2\nquite absent\n").press("Enter").wait("not found.*absent")
    tui.press("n").wait(r"Match \d of 2 in the rows: g[12]$")


@pytest.mark.sanitized
def test_mouse_drags_the_cut_folds_and_scrolls(tui, coppice):
    open_tree(tui, coppice, IRIS, "-k", 2)
    x, y = tui.locate("▼")
    tui.mouse(0, x, y).mouse(32, 0, y + 3).wait("150 rows, not cut")
    tui.mouse(32, x, y + 3).mouse(0, x, y + 3, "m").wait("in 2 clusters")
    tui.click("┌").expect(lambda: tui.find_all(FOLDED), ["150"])
    tui.click("━━━━ ").wait("▸ 21 rows")

    tui.show("Data").wait("Row 1 ")
    tui.mouse(65, 20, 10).wait("Row 4 ")
    tui.mouse(0, 79, 20).wait("Row 137 ")
    tui.click(r"\? keys").wait("Everywhere")


@pytest.mark.sanitized
def test_scatter_puts_each_cluster_where_its_points_are(tui, coppice):
    corners = np.repeat([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]], [5, 6, 7], axis=0)
    table = named(coppice, corners + np.random.default_rng(2).normal(0, 0.01, corners.shape))
    open_tree(tui, coppice, table, "-k", 3).show("Scatter")
    tui.expect(lambda: tui.find_all(r"● (\d) +(\d+)$"), [("1", "5"), ("2", "6"), ("3", "7")])
    tui.wait(r"[│┤] *[⠁-⣿]")
    tui.press("s").wait(r"[│┤] {50,}3 +│(.|\n)*[│┤] {0,5}1 {50,}2 +│")
    x, y = tui.click("(?<= {50})2 +│").wait(r"cluster 2 at \((\S+), (\S+)\)").groups()
    assert (number(x), number(y)) == pytest.approx((10, 0), abs=0.05)
    tui.press("X").enter("s1").wait("s1 ▸")


@pytest.mark.sanitized
def test_chart_reads_merge_heights_and_cuts(tui, coppice):
    heights = coppice.tree(IRIS)[:, 2]
    open_tree(tui, coppice, IRIS, "-k", 3).show("Charts").wait("k = 3")
    height = tui.press("Right").wait(r"\(k\): 4 +Height: ([\d.]+)\n")[1]
    assert number(height) == pytest.approx(heights[-4], rel=1e-5)
    tui.press("Enter").wait("k = 4")
    tui.show("Tree").wait("in 4 clusters")


def test_figure_is_exported(tui, coppice):
    open_tree(tui, coppice, IRIS, "-k", 3)
    tui.press("e").click("Figure: Heatmap").press("Tab", "Enter").wait(r"Saved result-heatmap\.svg")
    assert "setosa" in (coppice.folder / "result-heatmap.svg").read_text()


def test_chain_of_100000_rows_is_browsed_in_little_time(tui, coppice):
    open_tree(tui, coppice, np.arange(100_000.0) ** 2, "--linkage", "single", "-k", 3)
    tui.wait("100,000 rows in 3 clusters")
    before = cpu_seconds(tui)
    tui.press("A", "End").wait(r"^ 2 +1: 1$")
    tui.press("-N", 100, "Up").wait(r"^ 101 +1: 10000$")
    tui.press("/").enter("54321").wait("Match 1 of 1")
    tui.press("m").wait("99,998 rows in cluster 1")
    tui.show("Scatter").wait("100,000 rows as points")
    tui.show("Heatmap").wait("100,000 rows . 1 column")
    # A frame that cost O(n²), or formatted every row, would take many times this.
    assert cpu_seconds(tui) - before < 5


def cpu_seconds(tui):
    return sum(map(int, re.sub(r".*\) ", "", tui.process_file("stat")).split()[11:13])) / 100
