"""Sample sheets, and the figure of a cohort."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from cooltools_robustad import InputError, RobustadWarning
from cooltools_robustad.io.tables.sheet import read_sheet
from cooltools_robustad.plots.cohort import plot_cohort


@pytest.fixture
def sheet(tmp_path):
    for name in ("a.cool", "b.mcool"):
        (tmp_path / name).touch()
    return tmp_path / "sheet.txt"


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_sheets_as_people_save_them(sheet, separator):
    text = "\ufeffMy maps\r\nTime| Sample |PATH|note\r\n0|01| a.cool \r\n|||\r\n\r\n"
    text += "1.5|NA|b.mcool::/resolutions/10|x\r\n"
    sheet.write_bytes(text.replace("|", separator).encode())
    assert read_sheet(sheet).to_dict("list") == {
        "sample": ["01", "NA"],
        "path": [f"{sheet.parent}/a.cool", f"{sheet.parent}/b.mcool::/resolutions/10"],
        "time": [0, 1.5],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        ("sample,path", "no samples"),
        ("sample,file\na,a.cool", "no column path; it has sample, file"),
        ("sample,path,Path\na,a.cool,b.mcool", "several columns named path"),
        ("sample,path,batch\n\na,a.cool", "line 3: batch is empty"),
        ("sample,path\na,a.cool\nb,./a.cool::/", "line 3: path .* repeats line 2"),
        ("sample,path\n#a,a.cool", "line 2: '#a' may be a comment"),
        ("sample,path\na,c.cool", "line 2: there is no file"),
        ("sample,path,time\na,a.cool,2h", "line 2: time '2h' is not a number"),
        ("sample,path,time\na,a.cool,1,5", "line 2: there are more cells"),
    ],
)
def test_refusals(sheet, text, message):
    sheet.write_text(text)
    with pytest.raises(InputError, match=message):
        read_sheet(sheet)


def test_groups_that_look_alike_are_named(sheet):
    sheet.write_text("sample,path,condition\na,a.cool,WT\nb,b.mcool,wt")
    with pytest.warns(RobustadWarning, match="reads 'wt' as 'WT'"):
        assert read_sheet(sheet)["condition"].tolist() == ["WT", "WT"]
    sheet.write_text("sample,path,condition\na,a.cool,1.5 h\nb,b.mcool,15h")
    with pytest.warns(RobustadWarning, match="count as different"):
        assert read_sheet(sheet)["condition"].tolist() == ["1.5 h", "15h"]


def test_a_dataframe_may_hold_coolers(clr, sheet):
    given = pd.DataFrame({"Sample": [1, 2], "path": [clr, sheet.parent / "a.cool"]})
    assert read_sheet(given).to_dict("list") == {
        "sample": ["1", "2"],
        "path": [clr, f"{sheet.parent}/a.cool"],
    }
    with pytest.raises(InputError, match=r"row 1: path .* repeats row 0"):
        read_sheet(given.assign(path=[clr, clr.filename]))


def test_the_figure_clusters_samples_and_orders_time():
    samples = pd.DataFrame({"sample": list("abcd"), "time": [9, 0, 9, 0]})
    strengths = {f"strength_{name}": [time, np.nan] for name, time in samples.to_numpy()}
    sites = pd.DataFrame(strengths).assign(trend=["rising", "untested"])
    similarity = pd.DataFrame(np.tile(np.eye(2), (2, 2))).set_axis(list("abcd"))
    figure = plot_cohort(sites, samples, similarity.reset_index(names="sample"))
    heatmap, panel = figure.axes
    order = [text.get_text() for text in heatmap.get_xticklabels()]
    assert set(order[:2]) in ({"a", "c"}, {"b", "d"})
    assert panel.get_title() == "rising (1)"
    assert panel.lines[0].get_xydata().tolist() == [[0, -4.5], [9, 4.5]]
    plt.close(figure)
