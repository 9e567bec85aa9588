"""Give the stock ``cooltools`` command its ``robustad`` subcommand.

cooltools has no plugin entry point, so a ``.pth`` file (or, by PEP 829, a ``.start`` file) puts this
finder on ``sys.meta_path``. That happens in every Python process, so only ``sys`` is imported.

Importing cooltools takes longer than calling a chromosome. When the command line is
``cooltools robustad ...``, its launcher therefore gets empty stand-ins for ``cooltools`` and
``cooltools.cli``. They remove themselves before our command starts, which then imports the real
package only if it needs it.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_MODULES = ("cooltools", "cooltools.cli")


def _launched_for_robustad() -> bool:
    if sys.argv[1:2] != ["robustad"]:
        return False
    if sys.argv[0] == "-m":  # its value while Python imports the package named by -m
        return sys.orig_argv[-len(sys.argv)] == "cooltools"
    script = sys.argv[0].replace("\\", "/").rpartition("/")[2]
    # A spawned worker repeats the launcher's imports but would never remove the stand-ins.
    return script in ("cooltools", "cooltools.exe") and "multiprocessing" not in sys.modules


class _Finder:
    """Finds cooltools where Python would, and swaps the loader."""

    def __init__(self) -> None:
        self.standing_in: bool | None = None

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name not in _MODULES:
            return None
        if self.standing_in is None:
            self.standing_in = _launched_for_robustad()
        if name == "cooltools" and not self.standing_in:
            return None
        for finder in sys.meta_path:
            spec = None if finder is self else finder.find_spec(name, path, target)
            if spec is not None:
                spec.loader = _Loader(spec.loader, self)  # type: ignore[assignment]
                return spec
        return None

    def run(self) -> None:
        self.standing_in = False
        for name in _MODULES:
            del sys.modules[name]
        from cooltools_robustad.cli import robustad

        robustad(sys.argv[2:], prog_name="cooltools robustad")


class _Loader:
    """Behaves as the real loader, except for what running the module does."""

    def __init__(self, loader: "Any", finder: _Finder) -> None:
        self._loader, self._finder = loader, finder

    def __getattr__(self, name: str) -> "Any":
        return getattr(object.__getattribute__(self, "_loader"), name)

    def exec_module(self, module: "Any") -> None:
        if self._finder.standing_in:
            module.cli = self._finder.run
            return
        self._loader.exec_module(module)
        try:
            from cooltools_robustad.cli import robustad

            module.cli.add_command(robustad)
        except Exception as error:  # a fault of ours must not take cooltools down
            print(f"cooltools-robustad could not add its command: {error!r}", file=sys.stderr)


def install() -> None:
    """Put the finder first on ``sys.meta_path``, once."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
