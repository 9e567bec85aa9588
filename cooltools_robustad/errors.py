"""What can go wrong, in words for the user."""

import os
import warnings
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """A file or setting that cannot be used. The message names the cause and the way out."""


class WorkerError(RuntimeError):
    """A worker process died."""


class RobustadWarning(UserWarning):
    """The result is valid, but may not be what was hoped for."""


def warn(message: str) -> None:
    """Issue a `RobustadWarning`."""
    warnings.warn(message, RobustadWarning, stacklevel=2)


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few of `names`, for a message."""
    listed = [str(name) for name in names]
    return ", ".join(listed[:most]) + (", ..." if len(listed) > most else "") or "none"


def reason(error: BaseException) -> str:
    """The cause of `error` in few words."""
    code = getattr(error, "errno", None)
    return os.strerror(code) if code else " ".join(str(error).split()) or type(error).__name__


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs {module.partition('.')[0]} ({error}). Install the '{extra}' extra: "
            f"pip install '.[{extra}]' in the cooltools-robustad folder."
        ) from error
