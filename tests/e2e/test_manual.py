"""The manual's commands run as they are printed, and its links and source files exist. Those that
open a window or a terminal, or that need a GPU, are run beside the other tests of these."""

import re

import pytest
from coppice_process import ROOT
from manual import PAGES, commands_of, make_files, run_in_shell
from remote_hosts import write_program

SLOW_PAGES = {"fmri.md", "distances.md", "mpi.md", "mlp.md"}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.huge] * (page.name in SLOW_PAGES))
        for page in PAGES
        if commands_of(page)
    ],
)
def test_commands_run_as_printed(coppice, page):
    make_files(coppice.folder, page)
    if page.name == "heatmap.md":
        tracks = ["--column-annotations", "golub.samples.tsv"]
        coppice.run("hac", "golub.tsv.gz", *tracks, "--axis", "both", "-k", 4, "-o", "golub.h5")
    run_in_shell(coppice, commands_of(page))


@pytest.mark.huge
@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands_of(page, "cluster")], ids=lambda page: page.name
)
def test_commands_run_on_a_cluster(workstation, sshd, slurm, page):
    """Only the site's names and sizes change, to those of the tests' one node of 8 cores."""
    make_files(workstation.folder, page)
    workstation.add_host("--scheduler", "slurm", "--ranks", 2)
    write_program(sshd.bin / "module")
    site = {
        "me@login.example.org": f"cluster --ssh-config {sshd.config}",
        "coppice/bin/coppice": workstation.program,
        "/scratch/me/coppice": workstation.directory,
        "/data": workstation.folder,
        "--partition short": "--partition main",
        "--host NAME": "--host cluster",
        "--nodes 2": "--nodes 1",
        "--nodes 4": "--nodes 1",
        "--threads 8": "--threads 2",
        "-c 4": "-c 1",
        "64G": "1G",
        "3f9a01c2": f"$(ls {workstation.record_of('')})",
        "srun": f"SLURM_CONF={slurm.environment['SLURM_CONF']} {sshd.bin}/srun",
    }
    script = "\n".join(commands_of(page, "cluster"))
    script = re.sub("|".join(site), lambda word: str(site[word[0]]), script)
    assert "example.org" not in script
    run_in_shell(workstation, [script], **workstation.environment)


def test_other_blocks_hold_no_commands_but_transcripts_that_are_true(coppice):
    for page in PAGES:
        for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
            assert kind == "sh" or not re.search(r"^(coppice |scripts/)", block, re.M), page.name
            if block.startswith("$ coppice "):
                command, _, printed = block.partition("\n")
                assert coppice.run(*command.split()[2:]).stdout.startswith(printed)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_named_sources_exist():
    sources = re.findall(r"`([-\w/]+\.cu?)`", (ROOT / "docs/methods.md").read_text())
    assert len(sources) > 20
    assert [source for source in sources if not (ROOT / "engine" / source).exists()] == []
