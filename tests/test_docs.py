import runpy
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def test_references_are_current():
    pages = runpy.run_path(str(DOCS / "make_reference.py"))["pages"]()
    assert pages == {name: (DOCS / name).read_text() for name in pages}, "run python docs/make_reference.py"
