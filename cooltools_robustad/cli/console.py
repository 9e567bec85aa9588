"""What the user sees on standard error."""

import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError, RobustadWarning, WorkerError, some

if TYPE_CHECKING:
    import pandas as pd


def say(message: str) -> None:
    """Print a line that must stay out of piped results."""
    click.echo(message, err=True)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Turn our errors and warnings into single lines, and let a termination clean up as Ctrl-C does."""
    in_main = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if in_main else None
    try:
        with warnings.catch_warnings():
            show_others = warnings.showwarning

            def show(message: Any, category: type[Warning], *args: Any, **kwargs: Any) -> None:
                if category is RobustadWarning:
                    say(f"Warning: {message}")
                else:
                    show_others(message, category, *args, **kwargs)

            warnings.showwarning = show
            warnings.simplefilter("default", RobustadWarning)
            yield
    except BrokenPipeError:
        raise  # click exits quietly
    except (InputError, WorkerError, OSError) as error:
        raise click.ClickException(str(error)) from error
    except MemoryError as error:
        raise click.ClickException(
            "Out of memory. Lower --nproc or --max-size, or use a coarser resolution."
        ) from error
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)


def say_boundaries(table: "pd.DataFrame") -> None:
    """Count the calls of a boundaries table."""
    say(f"Boundaries: {table['is_left_boundary'].sum()} left, {table['is_right_boundary'].sum()} right")
    if "left_shift" in table:
        moved = (table[["left_shift", "right_shift"]].abs() > 0).to_numpy().sum()
        say(f"Panel: {moved} moved, {table[['is_left_rescued', 'is_right_rescued']].to_numpy().sum()} rescued")


def say_domains(table: "pd.DataFrame") -> None:
    """Count domains by level."""
    levels = ", ".join(f"level {level}: {n}" for level, n in table["level"].value_counts().sort_index().items())
    say(f"Domains: {len(table)}" + (f" ({levels})" if levels else ""))


def say_skipped(names: list[str]) -> None:
    """Count the regions that were not called."""
    if names:
        say(f"Skipped {len(names)} empty or short region{'s' * (len(names) > 1)}: {some(names, 3)}")


def say_wrote(*paths: Any) -> None:
    """List the files written."""
    if any(paths):
        say("Wrote " + ", ".join(str(path) for path in paths if path))
