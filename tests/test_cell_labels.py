"""Tables of cells, as people and spreadsheets save them."""

import pytest

from cooltools_robustad.io.tables.cells import read_cells
from cooltools_robustad.io.tables.sheet import Roles

CELLS = ["c1", "c2"]


@pytest.mark.parametrize(
    "above", ["", "sep=,\n", "Cells by type,,\n\n", "# Type\n", "Exported\nTime,noon\n"]
)
@pytest.mark.parametrize("header, roles", [("type", Roles("Type")), ("condition", Roles())])
def test_lines_above_the_header_are_passed_over(tmp_path, above, header, roles):
    (tmp_path / "obs.csv").write_text(f"{above}cell,{header},reads\nc1,B,10\nc2,T,20\n")
    table = read_cells(tmp_path / "obs.csv", roles, CELLS, "x.scool")
    assert table.to_dict() == {"condition": {"c1": "B", "c2": "T"}}


def test_a_header_may_lack_the_column_of_names(tmp_path):
    (tmp_path / "obs.tsv").write_text('"type"\n"c1"\t"B"\n"c2"\t"T"\n')
    table = read_cells(tmp_path / "obs.tsv", Roles("type"), CELLS, "x.scool")
    assert table.to_dict() == {"condition": {"c1": "B", "c2": "T"}}


def test_a_missing_column_is_named_beside_those_of_the_first_line(tmp_path):
    (tmp_path / "obs.csv").write_text(",kind\nc1,B\nc2,T\n")
    with pytest.raises(ValueError, match=r"`condition` is 'type'.*kind"):
        read_cells(tmp_path / "obs.csv", Roles("type"), CELLS, "x.scool")
