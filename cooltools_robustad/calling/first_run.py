"""The first call after installing, which compiles the kernels."""

import logging
import subprocess
import sys
from functools import cache

from ..core import jit
from . import rehearsal

logger = logging.getLogger(__name__)


@cache
def compile_kernels() -> None:
    """If numba's cache is empty, say so, and fill it from two processes."""
    if jit.is_cached():
        return
    logger.warning("Compiling the kernels. Later runs will skip this.")
    command = [sys.executable, "-m", rehearsal.__name__]
    # Whatever the other process fails to compile, this one compiles when it needs it.
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        rehearsal.rehearse_boundaries()
