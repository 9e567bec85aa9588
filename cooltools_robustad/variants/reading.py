"""Structural variants in any format, each as the two cuts that its junction joins."""

import numpy as np
import pandas as pd

from ..chromosomes import check_names, matching_names
from ..io.tables.columns import Columns
from ..io.tables.coordinates import UNKNOWN
from ..io.tables.intervals import Known, Table, label
from ..io.tables.reading import read_features
from ..io.tables.sample import FIRST, SAMPLE_ROWS, SECOND
from ..io.tables.vcf import BREAKENDS, is_second_mate, parse_records

FIRST_END = ["chrom1", "pos1", "strand1"]
SECOND_END = ["chrom2", "pos2", "strand2"]
COLUMNS = ["name", "sv_type", *FIRST_END, *SECOND_END, "reason"]

NOT_STRUCTURAL = "not structural"
NO_JUNCTION = "a type with no junction"
NO_MATE = "no second breakend"
NO_ORIENTATION = "no orientation"

_ROLE = "The variants"
_STRANDS = ["+", "-"]
_STRANDS_OF_TYPE = {"DEL": "+-", "DUP": "-+", "INV": "++"}
_TYPE_OF_STRANDS = {"+-": "DEL", "-+": "DUP", "++": "INV", "--": "INV"}
_JOINING_TYPES = [*_STRANDS_OF_TYPE, "BND"]
_SPELLINGS = {
    "DEL": ("DELETION", "CN0"),
    "DUP": ("DUPLICATION", "TANDEM-DUPLICATION", "TANDEM_DUPLICATION"),
    "INV": ("INVERSION", "H2HINV", "T2TINV"),
    "BND": ("TRANSLOCATION", "TRA", "CTX"),
    "INS": ("INSERTION",),
    "CNV": (),
}
_TYPE_OF_WORD = {word: own for own, words in _SPELLINGS.items() for word in (own, *words)}
_TYPE_HEADINGS = ("sv_type", "svtype", "svclass")
_NAME_HEADINGS = ("name", "id", "sv_id")


def read_structural(source: Table, *, columns: Columns = None, known: Known = None) -> pd.DataFrame:
    """Read structural variants, with one row for each. Two mates in a VCF are one row.

    Parameters
    ----------
    source : DataFrame or path
        VCF, BCF, BEDPE with strands, or BED with a column of types.
    columns : str or sequence, optional
        The columns of the coordinates.
    known : collection of str, optional
        Chromosome names to match. Others stay as they are, but some must be known.

    Returns
    -------
    pandas.DataFrame
        ``name sv_type chrom1 pos1 strand1 chrom2 pos2 strand2 reason``. A position is the cut
        between two bases. The joined piece lies to the left of a ``+`` and to the right of a
        ``-``; ``.`` is an unknown strand or chromosome. The ends are in order of chromosome name
        and position. ``reason`` is empty, or says why the variant cannot be used.
    """
    name = label(source, _ROLE)
    if isinstance(source, pd.DataFrame) and set(COLUMNS) <= set(source):
        return respelled(source[COLUMNS].reset_index(drop=True), known, name)
    rows = _with_alleles_read(read_features(source, _ROLE, columns=columns, as_typed=True))
    if {*BREAKENDS, "ID"} <= set(rows):
        rows = rows[~is_second_mate(rows)].reset_index(drop=True)
    variants = junctions_of(rows)
    places = variants["chrom1"] + ":" + variants["pos1"].astype(str).astype(object)
    names = _names(rows)
    variants.insert(0, "name", names.mask(names.isin(["", "."]), places))
    return respelled(variants, known, name)


def may_be_structural(rows: pd.DataFrame) -> bool:
    """Whether a table of features has types of variants, or pairs with strands."""
    rows = _with_alleles_read(rows)
    return {"strand1", "strand2"} <= set(rows) or bool((_stated_types(rows) != "").any())


def junctions_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns of `read_structural` but ``name``, for each row of any table of features."""
    rows = _with_alleles_read(rows)
    stated = _stated_types(rows)
    ends = _in_order(_ends_of(rows))
    is_cis = ends["chrom1"] == ends["chrom2"]
    may_join = stated.isin(["", *_JOINING_TYPES])

    is_unstranded = (ends["strand1"] == ".") & (ends["strand2"] == ".")
    for sv_type, strands in _STRANDS_OF_TYPE.items():
        ends.loc[is_cis & is_unstranded & (stated == sv_type), ["strand1", "strand2"]] = [*strands]
    is_oriented = ends["strand1"].isin(_STRANDS) & ends["strand2"].isin(_STRANDS)
    implied = (ends["strand1"] + ends["strand2"]).map(_TYPE_OF_STRANDS).astype(object)
    types = stated.mask(may_join & is_oriented, implied.where(is_cis, "BND"))

    is_pair = "chrom2" in rows and "chrom1" not in rows
    reasons = {
        NOT_STRUCTURAL: (types == "") & (not is_pair),
        NO_JUNCTION: ~may_join,
        NO_MATE: ends["chrom2"] == ".",
        NO_ORIENTATION: ~is_oriented,
    }
    reason = np.select(list(reasons.values()), list(reasons), "").astype(object)
    return ends.assign(sv_type=types, reason=reason)[COLUMNS[1:]]


def respelled(variants: pd.DataFrame, known: Known, name: str) -> pd.DataFrame:
    """`variants` with the `known` names for their chromosomes."""
    if known is None or len(known) == 0:
        return variants
    used = [*dict.fromkeys([*variants["chrom1"].unique(), *variants["chrom2"].unique()])]
    real = [chrom for chrom in used if chrom != "."]
    renamed = matching_names(real, known, name)
    check_names([renamed.get(chrom, chrom) for chrom in real], known, name, "the other input")
    spelling = {chrom: renamed.get(chrom, chrom) for chrom in used}
    return variants.assign(**{end: variants[end].map(spelling) for end in ("chrom1", "chrom2")})


def _with_alleles_read(rows: pd.DataFrame) -> pd.DataFrame:
    """A dataframe with the columns of a VCF, as if it were that file."""
    if "sv_type" in rows or not {"ID", "REF", "ALT", "INFO"} <= set(rows):
        return rows
    records = rows[["chrom", "ID", "REF", "ALT", "INFO"]].assign(pos=rows["start"] + 1)
    return parse_records(records, f"{_ROLE}, row")


def _text(cells: pd.Series) -> pd.Series:
    return cells.astype(object).where(cells.notna(), "").astype(str).astype(object)


def _plain_words(cells: pd.Series) -> pd.Series:
    """Types as VCF abbreviates them, so that ``<DUP:TANDEM>`` is DUP. Other words stay."""
    words = _text(cells)
    plain = {
        word: _TYPE_OF_WORD.get(word.strip("<> ").partition(":")[0].upper(), word)
        for word in words.unique()
    }
    return words.map(plain | {".": ""}).astype(object)


def _type_column(rows: pd.DataFrame) -> str | None:
    """The column that is named for types, or else the first that holds mostly types."""
    others = [column for column in rows if column not in (*FIRST, *SECOND)]
    for column in others:
        if str(column).lower() in _TYPE_HEADINGS:
            return column
    for column in others:
        words = _plain_words(rows[column].iloc[:SAMPLE_ROWS])
        if 2 * words.isin(list(_SPELLINGS)).sum() > len(words):
            return column
    return None


def _stated_types(rows: pd.DataFrame) -> pd.Series:
    column = _type_column(rows)
    if column is None:
        return pd.Series("", rows.index, object)
    return _plain_words(rows[column])


def _names(rows: pd.DataFrame) -> pd.Series:
    types = _type_column(rows)
    for column in rows:
        if str(column).lower() in _NAME_HEADINGS and column != types:
            return _text(rows[column])
    return pd.Series("", rows.index, object)


def _ends_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The breakends that a row states, or else the ends of its interval."""
    chrom = _text(rows["chrom"])
    ends = pd.DataFrame({"chrom1": chrom, "pos1": rows["start"], "strand1": "."})
    ends = ends.assign(chrom2=chrom, pos2=rows["end"], strand2=".")
    ends = ends.astype({"strand1": object, "strand2": object})
    if set(BREAKENDS) <= set(rows):
        stated = rows[rows["start1"].notna()]
        ends.loc[stated.index] = pd.concat([_breakend(stated, end) for end in "12"], axis=1)
    elif set(SECOND) <= set(rows):
        pairs = rows.assign(chrom1=rows["chrom"], start1=rows["start"], end1=rows["end"])
        ends = pd.concat([_breakend(pairs, end) for end in "12"], axis=1)
    return ends


def _breakend(rows: pd.DataFrame, end: str) -> pd.DataFrame:
    """The cut beside an anchor's middle base, on the side away from the joined piece."""
    low, high = (rows[edge + end].fillna(UNKNOWN).astype(np.int64) for edge in ("start", "end"))
    strand = _text(rows.get(f"strand{end}", pd.Series(".", rows.index)))
    is_known = low != UNKNOWN
    cut = (low + high) // 2 + ((strand == "+") & (high > low))
    return pd.DataFrame(
        {
            f"chrom{end}": _text(rows[f"chrom{end}"]).where(is_known, "."),
            f"pos{end}": cut.where(is_known, UNKNOWN),
            f"strand{end}": strand.where(is_known & strand.isin(_STRANDS), "."),
        }
    )


def _in_order(ends: pd.DataFrame) -> pd.DataFrame:
    """The lower end first, and an unknown one last, so that both mates give one row."""
    is_cis = ends["chrom1"] == ends["chrom2"]
    is_reversed = (ends["pos2"] < ends["pos1"]).where(is_cis, ends["chrom2"] < ends["chrom1"])
    is_reversed = (is_reversed | (ends["chrom1"] == ".")) & (ends["chrom2"] != ".")
    swapped = zip(FIRST_END + SECOND_END, SECOND_END + FIRST_END)
    return pd.DataFrame({own: ends[own].mask(is_reversed, ends[other]) for own, other in swapped})
