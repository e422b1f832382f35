"""Draws the first table of doc/performance.md, so that the figures are typed in one place."""

import argparse
from pathlib import Path

from matplotlib.figure import Figure

PAGE = Path(__file__).parents[2] / "doc" / "performance.md"


def first_table(text: str) -> list[dict[str, str]]:
    table = next(block for block in text.split("\n\n") if block.startswith("|"))
    header, _, *rows = (
        [cell.strip(" `") for cell in line.strip("|").split("|")] for line in table.splitlines()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", type=Path, default=PAGE.with_suffix(".png"))
    picture = parser.parse_args().picture
    rows = first_table(PAGE.read_text(encoding="utf-8"))
    figure = Figure(figsize=(7, 5.4), layout="constrained")
    axes = figure.subplots()
    for peer in dict.fromkeys(row["Peer"] for row in rows):
        ratios = {k: float(row["Ratio"]) for k, row in enumerate(rows) if row["Peer"] == peer}
        axes.bar_label(axes.barh(list(ratios), list(ratios.values()), label=peer), padding=3)
    axes.set_yticks(range(len(rows)), [f"{row['Workload']}: {row['Machine']}" for row in rows])
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(x=0.08, y=0.02)
    axes.set_xlabel("Doppio's rate divided by the peer's, in the same precision")
    axes.legend(title="Peer", loc="upper right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main()
