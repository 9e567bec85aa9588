"""The ``robustad`` command group. Each command's module loads only when it is asked for."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from .. import __version__

_TASKS = {
    "Call domains": ("call", "boundaries", "domains", "armatus"),
    "Use a reference panel": ("panel", "refine"),
    "Find what changed": ("diff", "cohort", "match"),
    "Relate them to genes and variants": ("annotate", "describe", "rearrange"),
    "Check any caller's domains": ("score", "compare", "enrich", "cluster", "pileup"),
    "Look and share": ("plot", "report", "export"),
    "Try it without data": ("demo", "simulate"),
}
_COMMANDS = [name for names in _TASKS.values() for name in names]
_THREADS = "OMP_NUM_THREADS"


def _command(name: str) -> click.Command:
    return getattr(import_module(f".{name}", __name__), name)


@contextmanager
def _one_thread_for_algebra() -> Iterator[None]:
    """Only -p may add cores. numpy would start a thread on each, which spins as it is imported."""
    if _THREADS in os.environ:
        yield
        return
    os.environ[_THREADS] = "1"
    try:
        yield
    finally:
        del os.environ[_THREADS]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return _command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        room = formatter.width - width - 6  # less the indent and the gap between the columns
        for task, names in _TASKS.items():
            rows = [(name.ljust(width), _command(name).get_short_help_str(room)) for name in names]
            with formatter.section(task):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        from .console import plain_messages

        # Looking for garbage among the libraries' objects, on import and at exit, takes a third
        # of a short run.
        thresholds = gc.get_threshold()
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        try:
            with plain_messages(), _one_thread_for_algebra():
                return super().invoke(ctx)
        finally:
            gc.set_threshold(*thresholds)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version")
def robustad() -> None:
    """Call nested and multiscale TADs."""
