"""The walk of docs/tutorial.md, with mouse and keyboard, against SciPy and scikit-learn."""

import csv
import gzip
import subprocess

import h5py
import numpy as np
from coppice_process import SAMPLES
from desktop_driver import wait_for
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

MARKERS = ["M27891_at", "X95735_at", "M84526_at", "U05259_rna1_at"]


def most_variable_genes():
    """Returns the genes' names, the patients' classes, and the centred values."""
    with gzip.open(SAMPLES / "expression" / "golub.tsv.gz", "rt") as file:
        header, *lines = csv.reader(file, delimiter="\t")
    values = np.array([line[2:] for line in lines], dtype=float)
    kept = np.sort(np.argsort(-values.var(axis=1), kind="stable")[:500])
    centred = values[kept] - values[kept].mean(axis=1, keepdims=True)
    return [lines[i][0] for i in kept], [name[:3] for name in header[2:]], centred


def clipboard(desktop, *arguments, **options):
    command = ["xclip", "-selection", "clipboard", *arguments]
    return subprocess.run(command, env=desktop.environment, text=True, timeout=60, **options)


def test_from_the_golub_sample_to_a_figure_and_back(launch, tmp_path):
    genes, classes, values = most_variable_genes()
    gene_tree, patient_tree = linkage(values, "ward"), linkage(values.T, "complete", "correlation")
    desktop = launch()
    desktop.click("Golub leukaemia")
    assert desktop.wait_for_tree().rows.count == 3051

    desktop.add_step("Choose Rows", "Keep the most variable rows")
    desktop.type("500")
    desktop.click("Run")
    desktop.wait_for_frame(lambda frame: frame.rows.count == 500)
    frame = desktop.wait_for_tree()
    assert (frame.rows.clusters, frame.columns.clusters) == (6, 2)

    desktop.hold((frame.rows.line, frame.rows.middle), (frame.rows.line - 12, frame.rows.middle))
    desktop.wait_for_frame(lambda frame: frame.rows.clusters < 6)
    desktop.release()
    for _ in range(4 - (clusters := desktop.wait_for_tree().rows.clusters)):
        desktop.press("ctrl+bracketright")
    for _ in range(clusters - 4):
        desktop.press("ctrl+bracketleft")
    desktop.press("alt+bracketright")
    desktop.wait_for_frame(lambda frame: (frame.rows.clusters, frame.columns.clusters) == (4, 3))

    patients = fcluster(patient_tree, 3, "maxclust")
    desktop.click("Compare")
    agreement = f"adjusted Rand index {adjusted_rand_score(classes, patients):.3f}"
    assert desktop.wait_for_message("compared: ") == f"columns against class: {agreement}"

    desktop.press("alt+1", "ctrl+f")
    clipboard(desktop, input="\n".join([*MARKERS, "NOT_A_GENE"]), check=True)
    desktop.press("ctrl+v")
    assert "NOT_A_GENE" in desktop.wait_for_message("not found: ")
    assert desktop.wait_for_message("selection: 4 rows")

    desktop.export("ctrl+e", "golub.pdf")
    words = subprocess.check_output(["pdftotext", tmp_path / "golub.pdf", "-"], text=True).split()
    assert {"ALL", "AML", "ALL_01", "AML_38"} <= set(words)

    desktop.export("ctrl+s", "golub.h5")
    assert desktop.quit() == 0
    with h5py.File(tmp_path / "golub.h5") as result:
        assert list(result["rows/names"].asstr()) == genes
        np.testing.assert_allclose(result["matrix"], values, atol=1e-12)
        np.testing.assert_allclose(result["arrays/row_tree"], gene_tree, rtol=1e-9)
        np.testing.assert_allclose(result["arrays/column_tree"], patient_tree, rtol=1e-9)
        rows, columns = result["arrays/row_labels"][:], result["arrays/column_labels"][:]
    assert adjusted_rand_score(rows, fcluster(gene_tree, 4, "maxclust")) == 1
    assert adjusted_rand_score(columns, patients) == 1

    reopened = launch()
    reopened.choose_file("ctrl+o", "^Open ", "golub.h5")
    frame = reopened.wait_for_tree()
    assert (frame.rows.count, frame.rows.clusters, frame.columns.clusters) == (500, 4, 3)
    reopened.click("Prepare (2)")
    wait_for(lambda: {"Keep the most variable rows", "500"} <= set(reopened.texts()), "the steps")
    reopened.press("alt+6")
    assert reopened.wait_for_message("compared: ").endswith(agreement)
    assert reopened.quit() == 0
    assert "question: " not in reopened.log()
    assert "CopSidebar outlives" not in reopened.log()
