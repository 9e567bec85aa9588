import os
from pathlib import Path

import cooler
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import cooltools_robustad as robustad
from cooltools_robustad.calling.first_run import compile_kernels
from cooltools_robustad.cli import robustad as command

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart():
    """Before the workers start, so that they do not each compile the same kernels."""
    compile_kernels()


@pytest.fixture(scope="session")
def data():
    """The folder of real maps and other programs' results, which is not part of the project."""
    if not os.environ.get("ROBUSTAD_TEST_DATA"):
        pytest.skip("ROBUSTAD_TEST_DATA is not set")
    return Path(os.environ["ROBUSTAD_TEST_DATA"])


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    path = tmp_path_factory.mktemp("simulated") / "map.cool"
    return robustad.simulate(path, "chr1:12Mb,chr2:8003kb", resolution="10kb", depth="400M")


@pytest.fixture(scope="session")
def clr(simulated):
    return simulated[0]


@pytest.fixture(scope="session")
def calls(clr):
    return robustad.call_tads(clr)


@pytest.fixture(scope="session")
def cli():
    """Run a command that must succeed or, given `refusal`, fail with that text and no traceback."""

    def run(*words, refusal=None):
        result = CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)
        assert (result.exit_code == 0) == (refusal is None), result.output
        assert refusal is None or refusal in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def prefix(cli, clr, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("called") / "run"
    cli("call", clr.filename, "-o", prefix)
    return prefix


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")


@pytest.fixture(scope="session")
def mcool(clr, tmp_path_factory):
    """The simulated map at 10 and 20 kb."""
    path = str(tmp_path_factory.mktemp("zoomed") / "map.mcool")
    cooler.fileops.cp(clr.filename, f"{path}::/resolutions/10000")
    coarse = f"{path}::/resolutions/20000"
    cooler.coarsen_cooler(clr.filename, coarse, 2, chunksize=10**7)
    cooler.balance_cooler(cooler.Cooler(coarse), cis_only=True, tol=1e-3, store=True)
    return path
