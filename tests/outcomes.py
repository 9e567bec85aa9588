"""What a call leaves behind, in forms that compare with ``==``. Echoed settings are left out."""

import contextlib
import io
import multiprocessing.process
import threading
from pathlib import Path
from unittest import mock

import cooler
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import cooltools_robustad as robustad


def content(value):
    if isinstance(value, pd.DataFrame):
        return value.to_json(orient="split")
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, Path):
        return value.read_bytes()
    if isinstance(value, cooler.Cooler):
        return content([value.bins()[:], value.pixels()[:]])
    if isinstance(value, robustad.Panel):
        tracks = [value.sample(row).tracks for row in range(len(value.samples))]
        return value.layout.assembly, content([list(own.values()) for own in tracks])
    assert isinstance(value, tuple | list), f"Cannot compare a {type(value)}."
    return [content(item) for item in value]


def result(call):
    return content(call())


def picture(call):
    """The figure's pixels, and what a legend would say."""
    call()
    figure = plt.gcf()
    figure.set_layout_engine("none")
    buffer = io.BytesIO()
    figure.savefig(buffer, format="raw", dpi=40)
    labels = [ax.get_legend_handles_labels()[1] for ax in figure.axes]
    plt.close("all")
    return hash(buffer.getvalue()), labels


def refusal(text):
    """Whether the call is refused with `text`. Any other failure is an error."""

    def is_refused(call):
        try:
            call()
        except robustad.InputError as error:
            assert text in str(error)
            return True
        return False

    return is_refused


def message(call):
    with pytest.raises(robustad.InputError) as caught:
        call()
    return str(caught.value)


def starts_workers(call):
    with contextlib.ExitStack() as stack:
        starts = [
            stack.enter_context(
                mock.patch.object(kind, "start", autospec=True, side_effect=kind.start)
            )
            for kind in (multiprocessing.process.BaseProcess, threading.Thread)
        ]
        call()
    return any(start.called for start in starts)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shows_a_bar(call):
    with contextlib.redirect_stderr(Terminal()) as terminal:
        call()
    return "%|" in terminal.getvalue()
