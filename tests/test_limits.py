"""Memory limits, and the panel's lock."""

import fcntl

import pytest

from cooltools_robustad.errors import InputError
from cooltools_robustad.io.panel.lock import parts_folder
from cooltools_robustad.runs import limits


@pytest.mark.parametrize("limited", ["slurm/job/step", "slurm/job", "."])
@pytest.mark.parametrize(
    ("own", "pattern", "unlimited"),
    [
        ("0::/slurm/job/step", "{}/memory.max", "max"),
        ("5:cpu:/other\n4:memory:/slurm/job/step", "memory/{}/memory.limit_in_bytes", 2**63 - 4096),
    ],
)
def test_the_limit_of_our_own_cgroup(tmp_path, monkeypatch, own, pattern, unlimited, limited):
    values = {"slurm/job/step": unlimited, "other": 1000, limited: 123_000_000}
    for group, value in values.items():
        file = tmp_path / pattern.format(group)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{value}\n")
    (tmp_path / "own").write_text(own + "\n")
    monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "_CGROUP_ROOT", tmp_path)
    assert limits.memory_limit() == 123_000_000


def test_endless_shuffles_are_refused(cli, prefix):
    domains = f"{prefix}.domains.tsv"
    words = "compare", domains, f"{prefix}.domains.bed", "--shuffles", 10**18
    cli(*words, refusal="the limit is 1000000")


def test_a_lock_on_a_removed_file_admits_no_second_writer(tmp_path, monkeypatch):
    """Between the second run's opening and locking, the first ends and a third begins."""
    first, second, third = (parts_folder(tmp_path / "panel.h5") for _ in range(3))
    first.__enter__()
    flock = fcntl.flock

    def late_flock(*args):
        monkeypatch.undo()
        first.__exit__(None, None, None)
        third.__enter__()
        flock(*args)

    monkeypatch.setattr(fcntl, "flock", late_flock)
    with pytest.raises(InputError, match="Another run"):
        second.__enter__()
    third.__exit__(None, None, None)
    assert not list(tmp_path.iterdir())


def test_the_address_space_is_limited_per_process(monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 64e9)
    monkeypatch.setattr(limits, "address_space_limit", lambda: 3e9)
    limits.check_memory(1e9, "it", processes=16)
    with pytest.raises(InputError, match=r"3\.3 GB of memory, and there is 3\.0 GB"):
        limits.check_memory(3e9, "it", processes=16)
    with pytest.raises(InputError, match=r"there is 64\.0 GB.*nproc"):
        limits.check_memory(1e9, "it", processes=60)
