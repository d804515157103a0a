"""Comparing clusters in the terminal."""

import pytest
from coppice_process import IRIS

pytestmark = pytest.mark.sanitized


def test_a_recipe_is_compared_with_its_classes_and_with_another_run(tui, coppice):
    def wait_for_table(*flags):
        expected = coppice.summary("compare", "ward.h5", *flags)
        tui.wait(f"Adjusted Rand index {expected['adjusted_rand']:.3f}")
        tui.wait(" +".join(expected["groups"]))
        for cluster, counts in enumerate(expected["table"], 1):
            tui.wait(" +".join(str(count or "·") for count in [cluster, *counts]))

    coppice.run("hac", IRIS, "-k", 3, "-o", "ward.h5", "--save-job", "ward.json")
    tui.start("ward.json", size=(80, 24)).wait("in 3 clusters")
    tui.show("Compare").wait("rows against class")
    wait_for_table("--annotation", "class")
    tui.press("+")
    wait_for_table("--annotation", "class", "-k", 4)

    coppice.run("hac", IRIS, "-k", 4, "--linkage", "weighted", "-o", "weighted.h5")
    coppice.run("cut", "ward.h5", "-k", 4, "-o", "ward-4.h5")
    expected = coppice.summary("compare", "weighted.h5", "--with", "ward-4.h5")["adjusted_rand"]
    tui.press("r").click("Linkage").press("Enter").click("(?<=│  )weighted")
    tui.wait("Linkage +weighted")
    tui.press("r").wait("Weighted.*\n.*Compare")
    tui.show("Compare").wait("against class")
    tui.press(".").wait(f"against Run 1: Ward.*\n Adjusted Rand index {expected:.3f}")

    tui.press(*"+" * 16).wait("↑↓ 1–14 of 20")
    tui.press(*["Down"] * 9).wait("\n 20 .*\n ↑↓ 7–20 of 20")
