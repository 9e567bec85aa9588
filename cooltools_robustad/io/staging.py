"""Replacing files safely: a file under its final name is whole, and no user's data is lost."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError, reason
from ..uris import file_in

PathLike = str | os.PathLike
_HDF5 = b"\x89HDF\r\n\x1a\n"
_JUICER = b"HIC\0"
_MAP_ENDINGS = (".cool", ".mcool", ".scool", ".hic", ".pairs", ".pairs.gz", ".matrix")


@dataclass(frozen=True)
class Unnamed(os.PathLike):
    """A file whose name we made up from the user's. It is replaced only if it `is_ours`."""

    path: PathLike
    is_ours: Callable[[Path], bool]

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return os.fspath(self.path)

    def is_foreign(self) -> bool:
        """Whether something that we did not write has that name."""
        path = Path(self.path)
        return path.is_file() and path.stat().st_size > 0 and not self.is_ours(path)


@contextmanager
def staged(
    *targets: PathLike | None,
    inputs: Iterable[Any] = (),
    force: bool = False,
    is_own: Callable[[Path], bool] | None = None,
    obsolete: Iterable[Unnamed] = (),
) -> Iterator[list[Any]]:
    """Yield a temporary path for each target, and rename them all once the block has succeeded.

    Parameters
    ----------
    *targets
        The files to write. None stays None, and a pipe or device is written directly.
    inputs, force, is_own
        As for `check_target`, which runs on entry, so that a refusal comes before the work.
    obsolete
        Files that an earlier run may have left, and that would not match the new ones.
    """
    inputs = list(inputs)
    stale = [Path(own) for own in obsolete if not own.is_foreign()]
    moves: dict[Path, Path] = {}
    paths: list[Path | None] = []
    try:
        for target in targets:
            if target is None:
                paths.append(None)
            elif is_stream(target):
                paths.append(Path(target))
            else:
                final = Path(target).resolve()
                if final in moves.values():
                    raise InputError(f"Cannot write two outputs to {target}. Rename one.")
                temporary = check_target(target, inputs, force, is_own)
                moves[temporary] = final
                paths.append(temporary)
        with _naming_failures(targets):
            yield paths
            for temporary, final in moves.items():
                _finish(temporary, final)
        for temporary, final in moves.items():
            temporary.replace(final)
        for path in stale:
            if path.is_file() and not _data_in(path, inputs):
                path.unlink()
    finally:
        for temporary in moves:
            temporary.unlink(missing_ok=True)


def is_stream(target: PathLike) -> bool:
    """Whether `target` is a pipe, a device or a name for an open file, such as /dev/stdout."""
    path = Path(target)
    if str(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def check_target(
    target: PathLike,
    inputs: Iterable[Any] = (),
    force: bool = False,
    is_own: Callable[[Path], bool] | None = None,
) -> Path:
    """Refuse a name that cannot or must not be written, and return a free name beside it.

    Parameters
    ----------
    target
        The file to write.
    inputs
        What the run reads. Items that are not files are ignored.
    force
        Allow replacing an input, a contact map, a panel, or another's file that was not named.
    is_own
        Says whether the map or panel at a path may be replaced, because nothing of it is lost.
    """
    final = Path(target).resolve()
    if final.is_dir():
        raise InputError(f"Cannot write {target}: it is a folder. Give a file's name.")
    data = _data_in(final, inputs, is_own) if final.exists() and not force else None
    if not data and not force and isinstance(target, Unnamed) and target.is_foreign():
        data = "not a file that we wrote"
    if data:
        raise InputError(f"{target} is {data}. Choose another name, or use `force` to replace it.")
    temporary = final.with_name(f".{secrets.token_hex(4)}.tmp{final.suffix}")
    try:
        temporary.touch(exist_ok=False)
        temporary.unlink()
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {reason(error)}. Its folder must exist and be writable."
        ) from error
    return temporary


def file_of(source: Any) -> Path | None:
    """The file behind a path, a ``path::group`` or a cooler. Other objects have none."""
    name = getattr(source, "filename", None) if hasattr(type(source), "chromsizes") else source
    if isinstance(name, PathLike):
        return file_in(os.fspath(name))
    return None


def files_of(source: Any) -> list[Path]:
    """The files behind one input, a list of them, or a sum of maps."""
    # A sum is known by its field, since its class is slow to import.
    is_sum = is_dataclass(source) and hasattr(source, "parts")
    parts = source.parts if is_sum else source
    if isinstance(parts, list | tuple):
        return list(dict.fromkeys(file for part in parts for file in files_of(part)))
    file = file_of(source)
    return [] if file is None else [file]


def _data_in(
    path: Path, inputs: Iterable[Any], is_own: Callable[[Path], bool] | None = None
) -> str | None:
    """What would be lost with the existing file at `path`, if that matters."""
    files = [str(file) for file in files_of(list(inputs))]
    for file in [*files, *(file.rpartition(":")[0] for file in files)]:  # as in FILE:COLUMN
        # Path.exists would raise for a list of regions that is too long to be a file's name.
        if os.path.exists(file) and path.samefile(file):  # noqa: PTH110
            return "an input of this run"
    with path.open("rb") as stream:
        start = stream.read(len(_HDF5))
    if not start or (is_own and is_own(path)):
        return None
    if start.startswith(_JUICER) or path.name.lower().endswith(_MAP_ENDINGS):
        return "a contact map"
    if start == _HDF5 or path.suffix == ".pkl":
        return "a contact map or a panel"
    return None


def _finish(temporary: Path, final: Path) -> None:
    """Put a file on the disk, with the permissions of the one that it replaces."""
    with temporary.open("rb+") as file:
        os.fsync(file)
    if final.exists():
        shutil.copymode(final, temporary)


@contextmanager
def _naming_failures(targets: Iterable[PathLike | None]) -> Iterator[None]:
    """Report a failed write under the files' final names."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        names = ", ".join(os.fspath(target) for target in targets if target) or "the output"
        raise OSError(f"Cannot write {names}: {reason(error)}.") from error
