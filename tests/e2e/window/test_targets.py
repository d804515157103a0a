"""The run-target menu: MPI ranks, a GPU that is not there, and hosts over a real sshd."""

import shutil

import numpy as np
import pytest
from coppice_process import IRIS
from desktop_driver import wait_for
from mpi_ranks import MPI_ENV, processes_using
from reference import blobs
from remote_hosts import kill, processes_in, write_lines
from targets_driver import (
    MENU,
    PROMPT,
    REMOVE,
    SEND,
    ask_to_send,
    choose_ranks,
    come_back,
    fill,
    focus_is_on,
    respond,
    save_tree,
    start_long_run_on_two_ranks,
)


def test_ranks_give_the_local_tree_and_a_missing_gpu_says_why(launch, coppice):
    no_gpu = {"CUDA_VISIBLE_DEVICES": ""}
    refusal = coppice.refuse("hac", IRIS, "--backend", "cuda", env=no_gpu)
    desktop = launch(IRIS, **MPI_ENV, **no_gpu)
    desktop.wait_for_frame()
    desktop.click(MENU)
    desktop.wait_for_text(refusal.split("unavailable: ")[1].strip()[1:])
    desktop.click("NVIDIA GPU")  # which does nothing, so the menu stays
    choose_ranks(desktop, 3)
    desktop.click("Run")
    tree, summary = save_tree(desktop, coppice.folder)
    assert summary["ranks"] == 3
    assert np.array_equal(tree, coppice.tree(IRIS))


def test_ranks_show_progress_and_are_cancelled(launch, coppice, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    desktop = start_long_run_on_two_ranks(launch, coppice, scratch)
    assert len(processes_using(scratch, "coppice-worker")) == 2
    desktop.click("Cancel")
    desktop.wait_for_message("problem: Cancelled")
    wait_for(lambda: processes_using(scratch) == [desktop.process.pid], "the ranks to end")
    assert not list(scratch.glob("coppice-*"))
    (coppice.folder / "points.npy").unlink()


def test_a_job_is_sent_and_its_result_found_after_a_restart(start, user, sshd):
    hold = user.add_holding_host()
    desktop = start(IRIS)
    ask_to_send(desktop)
    fill(desktop, "Time limit", "soon")
    desktop.wait_for_text("“Time limit”")
    fill(desktop, "Time limit", "1h")
    fill(desktop, "Ranks", 2)
    assert "Each node needs up to" in desktop.wait_for_text("1 node, 2 ranks")
    script = desktop.wait_for_text("mpirun -n 2")
    assert (user.list_jobs(), list(user.directory.iterdir())) == ([], [])
    respond(desktop, SEND, "Send")
    desktop.wait_for_text("Running on cluster")
    assert desktop.quit() == 0
    assert "question: " not in desktop.log()

    (folder,) = user.directory.glob("coppice-????????")
    assert (folder / "job.sh").read_text().strip() == script
    assert "ranks" not in user.summary("hosts", "show", "cluster")
    with sshd.unreachable():
        hold.unlink()
        wait_for((folder / "exit").exists, "the job")
        desktop = start()
        desktop.click("Reconnecting to cluster")
        desktop.wait_for_text("It was running when last seen.")
    tree, summary = save_tree(desktop, user.folder)
    assert (summary["host"], summary["ranks"]) == ("cluster", 2)
    assert np.array_equal(tree, user.tree(IRIS))

    desktop.click(REMOVE)
    respond(desktop, "^Remove the Job", "Only on the Host")
    desktop.wait_for_text("Its files on cluster are gone")
    assert not list(user.directory.iterdir())
    desktop.click(REMOVE)
    respond(desktop, "^Remove the Job", "Remove")
    wait_for(lambda: "Jobs on hosts" not in desktop.texts(), "the job to go")
    assert not user.list_jobs()


def test_jobs_of_the_command_line_show_progress_stop_and_fail_with_their_log(start, user):
    user.add_host()
    doomed = user.submit("hac", f"cluster:{user.make_gate()}", "--ranks", 2)
    ranks = user.workers(2)
    desktop = start()
    desktop.click("Running on cluster")
    desktop.wait_for_text(f"job {doomed}")
    kill(ranks[-1:])
    desktop.wait_for_text("rank died of signal 9")
    desktop.wait_for_text("mpirun noticed")

    slow = ["-k", 9, "--restarts", 10_000, "--threads", 1]
    endless = user.submit("kmeans", user.source(blobs(20_000, 16)), *slow)
    come_back(desktop)
    desktop.click("Running on cluster")
    desktop.wait_for_text("Cluster rows: ")
    desktop.click("Stop the Job…")
    respond(desktop, "^Stop the Job", "Stop It")
    desktop.wait_for_text("Cancelled on cluster")
    assert not processes_in(user.directory, "coppice-worker")
    desktop.click("Remove the Job…")
    respond(desktop, "^Remove the Job", "Everywhere")
    wait_for(lambda: [job["job"] for job in user.list_jobs()] == [doomed], "the removal")
    assert not (user.directory / f"coppice-{endless}").exists()
    user.run("jobs", "remove", doomed)
    come_back(desktop)
    wait_for(lambda: "Jobs on hosts" not in desktop.texts(), "the last job to go")


def test_a_host_is_added_checked_mended_and_removed_with_ssh_s_questions(start, user, sshd):
    known = write_lines(user.private / "known")
    config = sshd.write_config(user.folder / "ssh_config", f"UserKnownHostsFile {known}")
    desktop = start(GTK_A11Y="test")
    desktop.click(MENU)
    desktop.click("Add Host…")
    desktop.enter_dialog("^Add Host$")
    assert [widget for widget in desktop.widgets() if widget.lacks_name] == []
    desktop.click("Save")
    desktop.wait_for_text("Give the destination")
    for title, text in {"Destination": "guarded", "Working directory": user.directory}.items():
        fill(desktop, title, text)
    fill(desktop, "Program", "no/coppice")
    desktop.click("More options")
    desktop.click("Choose…")
    desktop.choose_file(None, "^ssh configuration$", str(config), may_quit=True)
    desktop.enter_dialog("^Add Host$")
    desktop.find(config.name)

    desktop.click("Check")
    desktop.wait_for_text("key fingerprint is\n\nSHA256:")
    respond(desktop, PROMPT, "Cancel")
    desktop.wait_for_text("question was declined")
    assert not known.read_text()
    desktop.click("Check")
    desktop.click("Yes")
    desktop.wait_for_text("Enter passphrase")
    desktop.enter_dialog(PROMPT)
    desktop.type(sshd.PASSPHRASE)
    desktop.press("Return")
    desktop.wait_for_text("This host is not ready yet.")
    desktop.wait_for_text("Give its path as the program, and")

    desktop.enter_dialog("^Add Host$")
    fill(desktop, "Program", user.program)
    desktop.click("Check")
    desktop.wait_for_text("This host is ready.")
    respond(desktop, "^Add Host$", "Save")
    assert user.summary("info", IRIS, "--host", "guarded")["rows"] == 150
    assert sshd.PASSPHRASE not in desktop.log()

    desktop.find("guarded")
    desktop.click(MENU)
    desktop.click("Edit “guarded”")
    desktop.enter_dialog("^Edit Host$")
    desktop.click("Remove Host…")
    respond(desktop, "^Remove the Host", "Remove")
    desktop.find("This computer")
    assert not user.summary("hosts", "list")["hosts"]


@pytest.mark.huge
def test_a_job_that_cannot_be_sent_waits_for_its_host(start, user, sshd):
    user.add_host()
    desktop = start(IRIS)
    desktop.wait_for_frame()
    desktop.press("ctrl+shift+r")
    desktop.find("cluster")
    desktop.find("MPI ranks")
    for _ in range(10):
        if focus_is_on(desktop, "cluster"):
            break
        desktop.press("Tab")
    desktop.press("Return")
    desktop.find("Run on the Host…")
    with sshd.unreachable():
        desktop.press("ctrl+Return")
        respond(desktop, SEND, "Send")
        desktop.wait_for_text("Connection refused")
    desktop.click("Connect")
    assert np.array_equal(save_tree(desktop, user.folder)[0], user.tree(IRIS))


@pytest.mark.huge
def test_an_unanswered_prompt_does_not_keep_the_window_from_ending(start, user, sshd):
    config = sshd.write_config(user.private / "ssh_config")
    user.add_host("--ssh", "guarded", "--ssh-config", config)
    desktop = start(IRIS)
    ask_to_send(desktop)
    desktop.click("Send")
    desktop.wait_for_text("Enter passphrase")
    desktop.process.terminate()
    desktop.process.wait(60)
    assert [job["state"] for job in user.list_jobs()] == ["uploading"]

    desktop = start()
    desktop.enter_dialog(PROMPT)
    desktop.type(sshd.PASSPHRASE)
    desktop.click("Connect")
    desktop.wait_for_text("Done on cluster")


@pytest.mark.huge
def test_a_job_whose_host_is_gone_asks_before_quitting_and_can_be_forgotten(start, user, sshd):
    user.add_host()
    job = user.submit("info", f"cluster:{user.make_gate()}")
    with sshd.unreachable():
        user.refuse("jobs", "cancel", job)
        desktop = start()
        desktop.click("Reconnecting to cluster")
        desktop.find("Upload")
        desktop.press("ctrl+q")
        desktop.wait_for_text("will be stopped when Coppice next reaches it")
        respond(desktop, "^Quit Now", "Wait")
        desktop.click(REMOVE)
        respond(desktop, "^Remove the Job", "Only on This Computer")
        desktop.find("Try a sample")
    assert not user.list_jobs()
    kill(user.workers(1))


@pytest.mark.huge
def test_results_of_other_kinds_open_from_the_sidebar(start, user):
    user.add_host()
    user.submit("matmul", "--size", "12x12x12", "--grid", "2x2")
    user.submit("join", IRIS, "--eps", 0.5, "--pairs", "pairs.npy")
    desktop = start()
    desktop.click("join iris.csv")
    desktop.click("Connect")  # an output that may be huge is not fetched unasked
    desktop.find("Neighbours")
    desktop.click("matmul")
    desktop.wait_for_text("12 rows × 12 columns · product, summa")
    desktop.find("Linkage")
    assert desktop.quit() == 0


@pytest.mark.huge
def test_slurm_queues_with_its_reason_and_reads_a_file_on_the_host(start, user, slurm):
    user.add_host("--scheduler", "slurm")
    there = user.directory / "first rows.csv"
    write_lines(there, *IRIS.read_text().splitlines()[:101])
    desktop = start(shutil.copy(IRIS, user.folder))
    ask_to_send(desktop)
    fill(desktop, "Partition", "closed")
    fill(desktop, "Data file on the host", there)
    desktop.wait_for_text("#SBATCH --partition=closed")
    respond(desktop, SEND, "Send")
    desktop.wait_for_text("PartitionDown")
    (job,) = user.list_jobs()
    slurm.run("scontrol", "update", f"JobId={job['scheduler_id']}", "Partition=main")
    desktop.wait_for_frame(lambda frame: frame.rows.count == 100)
    assert np.array_equal(save_tree(desktop, user.folder)[0], user.tree(there))
    assert not list(user.directory.glob("coppice-data-*/*"))
