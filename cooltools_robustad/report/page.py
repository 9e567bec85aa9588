"""Filling the template."""

import base64
from importlib.metadata import distribution
from importlib.resources import files
from typing import Any

import jinja2
import orjson
from markupsafe import Markup

from ..errors import some
from ..units import format_length

_JSON_ESCAPES = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026"})


def render(**content: Any) -> str:
    """The page. Jinja escapes all text, and no JSON can close its script element."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "json": _as_json,
        "length": lambda bp: format_length(float(f"{bp:.4g}")),
        "number": "{:,.0f}".format,
        "percent": "{:.0%}".format,
        "some": some,
    }
    assets = files(__package__) / "assets"
    return environment.get_template("page.html").render(
        style=Markup((assets / "page.css").read_text("utf-8")),
        plotly=Markup(plotly_script()),
        licence=_plotly_licence(),
        modules=_modules(),
        **content,
    )


def plotly_script() -> str:
    """The plotting library."""
    from plotly.offline import get_plotlyjs

    return get_plotlyjs()


def _plotly_licence() -> str:
    """The library's own copyright line, and the terms that it shares with its Python package."""
    notice = plotly_script().partition("*/")[0].replace("*", "").strip("/ \n")
    paths = [path for path in distribution("plotly").files or [] if path.name == "LICENSE.txt"]
    return "\n\n".join([notice, *(path.read_text("utf-8") for path in paths[:1])])


def _modules() -> dict[str, str]:
    """Each script as a data URL, by the name that the others import it under."""
    modules = {}
    for path in (files(__package__) / "assets").iterdir():
        if path.name.endswith(".js"):
            text = base64.b64encode(path.read_bytes()).decode()
            modules[f"report/{path.name}"] = f"data:text/javascript;base64,{text}"
    return dict(sorted(modules.items()))


def _as_json(value: Any) -> Markup:
    text = orjson.dumps(value, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY).decode()
    return Markup(text.translate(_JSON_ESCAPES))
