"""The parts of a map's name, ``path`` or ``path::group``."""

from pathlib import Path


def file_in(uri: str) -> Path:
    """The file."""
    return Path(uri.partition("::")[0])


def group_in(uri: str) -> str:
    """The group, without its outer slashes; empty for the root."""
    return uri.partition("::")[2].strip("/")


def with_file(uri: str, file: str | Path) -> str:
    """The same group in another file."""
    _, colons, group = uri.partition("::")
    return f"{file}{colons}{group}"
