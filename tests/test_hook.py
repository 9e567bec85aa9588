"""The import hook, in fresh interpreters with the real cooltools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
HOOK = ROOT / "hook" / "_cooltools_robustad_hook.py"
LAUNCHER = "import sys\nfrom cooltools.cli import cli\nsys.exit(cli())\n"

# Swaps any installed hook for the checkout's, and reports whether the real cooltools was loaded.
STARTUP = """
import atexit, sys, first_hook
sys.meta_path[:] = [f for f in sys.meta_path if type(f).__module__ != "_cooltools_robustad_hook"]
first_hook.install()
atexit.register(lambda: print("loaded:", "cooltools.lib" in sys.modules))
"""
SECOND_COPY = "import second_hook; second_hook.install()\n"
OLD_FINDER = """
class OldFinder:
    def find_module(self, name, path=None):
        return None
sys.meta_path.insert(1, OldFinder())
"""
OTHER_PLUGIN = """
class Loader:
    def __init__(self, real):
        self.real = real
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        self.real.exec_module(module)
        print("other plugin sees", "insulation" in module.cli.commands)
class Finder:
    def find_spec(self, name, path=None, target=None):
        for finder in sys.meta_path if name == "cooltools.cli" else ():
            spec = None if finder is self else finder.find_spec(name, path, target)
            if spec:
                spec.loader = Loader(spec.loader)
                return spec
sys.meta_path.insert(0, Finder())
"""


@pytest.fixture
def run(tmp_path):
    def run(*args, script=LAUNCHER, startup="", module=False):
        for name in ("first_hook.py", "second_hook.py"):
            shutil.copy(HOOK, tmp_path / name)
        (tmp_path / "sitecustomize.py").write_text(STARTUP + startup)
        (tmp_path / "cooltools").write_text(script)
        program = ["-m", "cooltools"] if module else [tmp_path / "cooltools"]
        done = subprocess.run(
            [sys.executable, *program, *args],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, ROOT]))},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("module", [False, True])
@pytest.mark.parametrize("startup", ["", SECOND_COPY + OLD_FINDER], ids=["alone", "crowded"])
def test_the_stock_launcher_skips_importing_cooltools(run, startup, module):
    out = run("robustad", "--help", startup=startup, module=module)
    assert "armatus" in out
    assert "loaded: False" in out


def test_cooltools_works_beside_other_finders(run):
    out = run("--help", startup=SECOND_COPY + OLD_FINDER)
    assert "insulation" in out
    assert "robustad" in out


def test_another_plugin_gets_the_real_command(run):
    out = run("robustad", "--help", startup=OTHER_PLUGIN)
    assert "other plugin sees True" in out
    assert "armatus" in out


def test_a_wrapper_gets_the_real_package(run):
    wrapper = "import cooltools\nprint(cooltools.__version__)\nimport cooltools.api.insulation\n"
    out = run("robustad", "--help", script=wrapper + LAUNCHER)
    assert "armatus" in out
    assert "loaded: True" in out


def test_a_launcher_may_pass_its_own_arguments(run):
    script = LAUNCHER.replace("cli()", "cli(['--help'])")
    assert "insulation" in run("robustad", script=script, startup=SECOND_COPY)


@pytest.mark.parametrize("asked, used", [(None, "1"), ("2", "2")])
def test_linear_algebra_keeps_to_one_thread_unless_told(run, monkeypatch, tmp_path, asked, used):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    if asked:
        monkeypatch.setenv("OMP_NUM_THREADS", asked)
    watch = """
import os
def on_import(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        print("threads:", os.environ.get("OMP_NUM_THREADS"))
sys.addaudithook(on_import)
"""
    words = ["simulate", "--chromsizes", "chr1:3Mb", "-o", tmp_path / "x"]
    assert run("robustad", *words, startup=watch).startswith(f"threads: {used}\n")
