"""Runs that are killed, interrupted, or short of disk or memory."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import cooltools_robustad as robustad

pytestmark = pytest.mark.slow

COMMAND = Path(sys.executable).with_name("cooltools-robustad")
SLOW = ["--max-window", "8Mb", "--resolution", "5kb"]


def start(*words, limit=None, **options):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [COMMAND, *map(str, words)], preexec_fn=prepare, start_new_session=True, **pipes, **options
    )


def failure(process):
    message = process.communicate(timeout=60)[1]
    assert process.returncode != 0 and "Traceback" not in message, message
    return message


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    """A long map, and a folder of results whose panel has a slow window."""
    folder = tmp_path_factory.mktemp("earlier")
    robustad.simulate(folder / "long.cool", "a:40Mb,b:40Mb")
    table = robustad.call_boundaries(
        robustad.simulate(folder / "first.cool", "a:40Mb,b:40Mb", sample=1)[0]
    )
    table.attrs = {}
    (folder / "out").mkdir()
    robustad.build_panel(
        {"first": table}, folder / "out" / "slow.h5", scorer="combined", max_window="8Mb"
    )
    robustad.build_panel({"first": table}, folder / "out" / "quick.h5", scorer="combined")
    (folder / "out" / "x.domains.tsv").write_text("chrom\tstart\tend\tunmasked_score\tearlier\n")
    return folder


@pytest.fixture
def folder(earlier, tmp_path):
    """A copy of those results, which the test must leave as it is."""
    shutil.copytree(earlier / "out", tmp_path / "out")
    yield tmp_path / "out"
    before, after = (
        {p.name: p.read_bytes() for p in (f / "out").iterdir() if p.is_file()}
        for f in (earlier, tmp_path)
    )
    assert after == before


@pytest.mark.parametrize("command", ["call", "add"])
@pytest.mark.parametrize("event", ["worker killed", "interrupted"])
def test_a_stopped_run(earlier, folder, command, event):
    words = (
        ["call", "-o", folder / "x", *SLOW]
        if command == "call"
        else ["panel", "add", folder / "slow.h5"]
    )
    process = start(*words, earlier / "long.cool", "-p", 2)
    while len(workers := psutil.Process(process.pid).children()) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    time.sleep(0.3)
    if event == "interrupted":
        os.killpg(process.pid, signal.SIGINT)
    else:
        workers[-1].kill()
    assert ("Aborted" if event == "interrupted" else "long.cool") in failure(process)
    assert not psutil.wait_procs(workers, 10)[1]


@pytest.mark.parametrize("room", [20_000, 100_000])
def test_a_full_disk(earlier, folder, room):
    for words, name in (
        (["call", "-o", folder / "x"], "x.boundaries"),
        (["panel", "add", folder / "quick.h5"], "quick"),
    ):
        assert name in failure(
            start(*words, earlier / "long.cool", limit=(resource.RLIMIT_FSIZE, room))
        )


def test_too_much_is_refused(cli, earlier, folder):
    words = "call", earlier / "long.cool", "-o", folder / "x"
    message = failure(start(*words, "--max-size", "30Mb", limit=(resource.RLIMIT_AS, 4 * 10**9)))
    assert "GB of memory, and there is 4.0 GB. Lower --max-size" in message
    cli(*words, "--max-window", "20Mb", refusal="the limit is 2000 bins")
    cli(*words[:3], folder / "nowhere" / "x", *SLOW, refusal="folder must exist")


def test_little_address_space(clr, prefix, tmp_path):
    words = "call", clr.filename, "-o", tmp_path / "x", "-p", 2
    # OpenBLAS reserves space for each core.
    options = {"env": os.environ | {"OPENBLAS_NUM_THREADS": "1"}}
    process = start(*words, limit=(resource.RLIMIT_AS, 900_000 * 1024), **options)
    assert process.wait(60) == 0, process.stderr.read()
    assert (tmp_path / "x.domains.tsv").read_text() == Path(f"{prefix}.domains.tsv").read_text()
    message = failure(start(*words, limit=(resource.RLIMIT_AS, 200_000 * 1024), **options))
    assert message.count("\n") == 1


def test_a_closed_pipe_is_quiet(earlier):
    process = start("boundaries", earlier / "long.cool")
    assert process.stdout.readline().startswith("chrom")
    process.stdout.close()
    assert process.stderr.read() == ""


def test_several_runs_on_a_cold_cache(clr, prefix, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for round_ in ([0, 1], [2]):
        for process in [
            start("call", clr.filename, "-o", tmp_path / str(i), "-p", 2, env=environment)
            for i in round_
        ]:
            assert process.wait(300) == 0, process.stderr.read()
    assert {path.read_text() for path in tmp_path.glob("?.domains.tsv")} == {
        Path(f"{prefix}.domains.tsv").read_text()
    }


def test_an_interrupted_diff_leaves_no_temporary_files(earlier, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    maps = "-a", earlier / "long.cool", "-b", earlier / "first.cool"
    environment = {**os.environ, "TMPDIR": str(scratch)}
    process = start("diff", *maps, "-o", tmp_path / "x", *SLOW, "-p", 2, env=environment)

    def holds_scratch(worker):
        return any(
            str(scratch) in str(fd.resolve()) for fd in Path(f"/proc/{worker.pid}/fd").iterdir()
        )

    while not any(map(holds_scratch, psutil.Process(process.pid).children())):
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    assert "Aborted" in failure(process)
    assert not list(scratch.iterdir())
