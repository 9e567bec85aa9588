"""``cohort --cells``, beside the tools that it replaces. Run it in a folder with 5 GB free."""

import sys
from pathlib import Path

import cooler
import pandas as pd
from measure import COOLTOOLS, insulation, ours, run, seconds
from printing import header, row

CONTACTS_PER_CELL = 200_000


def main(n_cells: int) -> None:
    """Simulate the cells if they are not there yet, and time each way."""
    scool, labels = f"cells{n_cells}.scool", f"cells{n_cells}.obs.csv"
    if not Path(scool).exists():
        depth = n_cells * CONTACTS_PER_CELL
        shape = f"--chromsizes human --resolution 10kb --depth {depth}"
        ours(f"simulate --cells {n_cells} {shape} -o cells{n_cells}")
    obs = pd.read_csv(labels, index_col=0)

    def merge() -> None:
        for kind, own in obs.groupby("cell_type"):
            cells = [f"{scool}::/cells/{cell}" for cell in own.index]
            cooler.merge_coolers(f"{kind}.cool", cells, 20_000_000)

    types = [f"{kind}.cool" for kind in sorted(set(obs["cell_type"]))]
    header("Case", "Cost")
    row(
        "`cohort --cells`", ours(f"cohort {scool} --cells {labels} --condition cell_type -p 2 -o t")
    )
    row("`call` on the .scool", ours(f"call {scool} -p 2 -o all"))
    row("`cooler merge` of each type (s)", seconds(merge))
    cooler.merge_coolers("sum.cool", types, 20_000_000)
    row("`call` on the merged sum", ours("call sum.cool -p 2 -o all"))
    for clr in types:
        row(
            f"`cooler balance` {clr}",
            run(Path(COOLTOOLS).with_name("cooler"), "balance", "-p", 2, clr),
        )
        row(f"`cooltools insulation` {clr}", insulation(clr))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
