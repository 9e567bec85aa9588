"""What the user sees on standard error."""

import logging
import re
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError, Notice, RobustadWarning, WorkerError, some

if TYPE_CHECKING:
    import pandas as pd

# How loading a library and starting a thread fail under ``ulimit -v``.
_NO_ADDRESS_SPACE = re.compile("failed to map segment|can't start new thread")


def say(message: str) -> None:
    """Print a line that must stay out of piped results."""
    click.echo(message, err=True)


def with_flags(message: str) -> str:
    """Spell the keywords of a message as options."""

    def flag(match: re.Match[str]) -> str:
        return "--" + match[1].removesuffix("_df").replace("_", "-")

    return re.sub(r"`([a-z_]+)`", flag, message)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Turn errors and warnings into single lines, and let a termination clean up as Ctrl-C does.

    Other libraries' warnings, which are about their own code, show only with ``-v``.
    """
    handler = logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    # This must come before cooltools sets the log to report every step.
    logging.basicConfig(handlers=[handler], format="%(message)s")
    in_main = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if in_main else None
    try:
        with warnings.catch_warnings():

            def show(message: Any, category: type[Warning], *args: Any, **kwargs: Any) -> None:
                if category is Notice:
                    say(with_flags(str(message)))
                elif category is RobustadWarning:
                    say(f"Warning: {with_flags(str(message))}")
                else:
                    logging.getLogger(__name__).debug("%s: %s", category.__name__, message)

            warnings.showwarning = show
            warnings.simplefilter("default", RobustadWarning)
            yield
    except BrokenPipeError:
        raise  # click exits quietly
    except (InputError, WorkerError, OSError) as error:
        raise click.ClickException(with_flags(str(error))) from error
    except (MemoryError, ImportError, RuntimeError) as error:
        if not isinstance(error, MemoryError) and not _NO_ADDRESS_SPACE.search(str(error)):
            raise
        raise click.ClickException(
            "Out of memory. Lower --nproc or --max-size, or use a coarser resolution."
        ) from error
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)


def say_summary(*tables: "pd.DataFrame") -> None:
    """Say what the run behind `tables` did, and count their calls."""
    from ..record import RunRecord

    record = RunRecord.of(tables[0])
    say_skipped(record.skip_reasons)
    if "change" in tables[0]:
        _say_reference(tables[0], record.settings["reference"])
    for table in tables:
        if {"change", "trend", "strength"} & set(table) and "score" not in table:
            _say_sites(table, record.binsize)
        elif "is_left_boundary" in table:
            _say_boundaries(table)
        elif "level" in table:
            say_domains(table)


def _say_reference(table: "pd.DataFrame", reference: str | None) -> None:
    conditions = [name.removeprefix("mean_") for name in table if name.startswith("mean_")]
    if reference is None:
        say("Each condition is compared with the mean of the others; --reference picks one.")
    else:
        others = [name for name in conditions if name != reference]
        say(f"Changes are in {some(others, 8)}, against the reference, {reference}.")


def _say_sites(table: "pd.DataFrame", binsize: int) -> None:
    from ..changes.summary import outcomes_of

    what = "Boundaries" if "side" in table else "Domains"
    outcomes = outcomes_of(table, binsize)
    is_called = outcomes.pop("is_called")
    is_at_copy_edge = outcomes.pop("is_at_copy_edge")
    if outcomes.columns.empty:
        say(f"{what}: {len(outcomes)}")
    for column, own in outcomes.items():
        if column != "event" or own.notna().any():
            say_counts(f"{what} by {column}", own[is_called].dropna())
    if not is_called.all():
        say(f"Changed edges that are no boundary: {(~is_called).sum()}")
    if is_at_copy_edge.any():
        say(f"{what} that change at a step in coverage, and get no event: {is_at_copy_edge.sum()}")


def _say_boundaries(table: "pd.DataFrame") -> None:
    from ..calling.tables import physical_boundaries

    left, right = table[["is_left_boundary", "is_right_boundary"]].sum()
    say(f"Boundaries: {len(physical_boundaries(table))} ({left} left calls, {right} right)")
    if "left_shift" in table:
        moved = (table[["left_shift", "right_shift"]].abs() > 0).to_numpy().sum()
        rescued = table[["is_left_rescued", "is_right_rescued"]].to_numpy().sum()
        say(f"Panel: {moved} moved, {rescued} rescued")


def say_domains(table: "pd.DataFrame") -> None:
    """Count domains by level."""
    say_counts("Domains", table["level"], "level ")
    if "is_primary" in table:
        say(f"Primary set: {table['is_primary'].sum()}")


def say_counts(what: str, kinds: "pd.Series", word: str = "") -> None:
    """Count rows by kind."""
    counts = ", ".join(
        f"{word}{kind}: {n}" for kind, n in kinds.value_counts().sort_index().items()
    )
    say(f"{what}: {len(kinds)}" + (f" ({counts})" if counts else ""))


def say_skipped(reasons: dict[str, list[str]]) -> None:
    """Count the regions that were not called, and say why."""
    parts = [f"{len(names)} ({some(names, 3)}): {why}" for why, names in reasons.items()]
    if parts:
        say(with_flags("Skipped " + "; ".join(parts)))


def say_wrote(*paths: Any) -> None:
    """List the files written."""
    if any(paths):
        say("Wrote " + ", ".join(str(path) for path in paths if path))
