"""Rerun the dissertation's texture experiments, beside its printed figures and the default method.

    python benchmarks/texture.py DATA [--plots FOLDER] [--only NAME]... [--mosaics N]

DATA holds brodatz/, vistex/ and msrc/. The tables are printed as Markdown, with the printed figure in brackets.
"""

import argparse
from pathlib import Path

from matplotlib.figure import Figure
from texture_experiments import EXPERIMENTS

TABLES = {
    "2.1": "misclassified by a linear SVM, by the number of training vectors",
    "2.2": "k-means on single pixels, by the number of regions",
    "2.3": "the SOM on single pixels, by the number of regions",
    "2.4": "gain over single pixels, by patch size",
    "2.5": "4×4 patches, by the number of regions",
    "2.6": "outdoor textures in colour, by the number of regions",
    "2.7": "VisTex materials",
    "2.8": "outdoor materials",
}
PRINTED = {
    "2.1": {"Gs + Gratenh": "0.0 1.0 2.0 2.6 4.7 17.5 78"},
    "2.2": {
        "Gs": "94.1 83.4 57.5 51.7",
        "Grat": "73.5 54.3 50.3 18.3",
        "Gs + Grat": "94.8 85.2 73.1 71.8",
        "Gratenh": "78.5 66.0 52.4 27.8",
        "Gs + Gratenh": "95.1 88.7 86.1 85.7",
    },
    "2.3": {
        "Gs": "96.9 85.0 84.8 81.4",
        "Grat": "85.6 64.6 65.2 55.1",
        "Gs + Grat": "97.0 87.5 87.5 81.5",
        "Gratenh": "88.7 71.7 66.6 59.2",
        "Gs + Gratenh": "97.2 90.3 89.3 85.9",
    },
    "2.4": {"5 regions": "0.3 4.4 3.0 1.6", "9 regions": "0.2 4.9 1.1 -1.1"},
    "2.5": {"Gs + Gratenh": "98.9 95.1 93.7 90.8", "GMRF1-7": "89.0 83.6 72.4 70.5"},
    "2.6": {
        "COV": "75 74 53",
        "HSI": "76 69 49",
        "Gs + Gratenh": "89 89 83",
        "COV + Gs + Gratenh": "92 94 91",
        "HSI + Gs + Gratenh": "89 93 91",
    },
    "2.7": {
        "Gs + Gratenh": "99.3 74.9 100 97.3 92.9",
        "Gs": "85.9 64.0 99.1 91.7 85.2",
        "LBP": "99.0 72.9 100 81.3 88.3",
        "FLBP": "57.0 20.1 27.8 98.1 56.7",
        "GMRF1-7": "14.8 93.0 55.3 60.1 54.8",
        "GMRF13+14": "1.8 90.7 24.4 43.1 40.0",
    },
    "2.8": {
        "Gs + Gratenh": "96.8 98.5 87.7 95.9 85.9 93.0",
        "Gs": "87.6 81.9 85.8 95.3 85.7 87.3",
        "LBP": "72.2 86.1 11.1 100 16.6 57.2",
        "GMRF1-7": "81.6 26.5 15.5 99.9 2.3 45.2",
    },
}
PRINTED_FOR_TEN = {
    "Brodatz, clean": {"Gs + Gratenh": 97.8, "Gs": 91.9, "LBP": 97.7, "FLBP": 39.6, "GMRF1-7": 81.5, "GMRF13+14": 55.9},
    "VisTex, clean": {"Gs + Gratenh": 96.9, "Gs": 91.5, "LBP": 96.9, "FLBP": 39.1, "GMRF1-7": 83.6, "GMRF13+14": 51.6},
    "VisTex, JPEG 15": {"Gs + Gratenh": 90},
}
PLOTS = {
    "texture-classes.png": {"clean": "classes", "uniform noise": "classes", "JPEG 15": "classes"},
    "texture-damage.png": {"speckle": "variance", "Gaussian noise": "variance", "JPEG": "quality"},
}
ALBUMS = ("Brodatz", "VisTex")


def print_table(title, rows, printed):
    columns = list(next(iter(rows.values())))
    print(f"\n**{title}**\n\n| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row, values in rows.items():
        cells = [f"{values[column]:.1f}" if column in values else "" for column in columns]
        cells = [f"{cell} ({then})" if (then := printed(row, n, columns[n])) else cell for n, cell in enumerate(cells)]
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


def print_tables(tables):
    for title, rows in tables.items():
        if title in TABLES:
            then = {row: figures.split() for row, figures in PRINTED[title].items()}
            print_table(
                f"Table {title}: {TABLES[title]}", rows, lambda row, n, _, then=then: row in then and then[row][n]
            )
        elif not title.startswith(ALBUMS):
            print_table(title, rows, lambda *_: None)
    worst = {"clean": "10", "uniform noise": "10", "speckle": "0.04", "Gaussian noise": "0.04", "JPEG 15": "10"}
    for album in ALBUMS if "Brodatz, clean" in tables else ():
        rows = {
            row: {test: found[row][at] for test, at in worst.items() if row in (found := tables[f"{album}, {test}"])}
            for row in tables[f"{album}, clean"]
        }
        title = f"Ten {album} textures (uniform noise of variance 0.01, the others of 0.04)"
        print_table(title, rows, lambda row, _, test, album=album: PRINTED_FOR_TEN.get(f"{album}, {test}", {}).get(row))


def plot(tables, folder):
    for name, tests in PLOTS.items():
        figure = Figure(figsize=(10, 6), layout="constrained")
        for album, panels in zip(ALBUMS, figure.subplots(2, 3, sharey=True), strict=True):
            for (test, across), axes in zip(tests.items(), panels, strict=True):
                title = f"{album}, {test}"
                for row, values in tables[title].items():
                    colour = "k" if row == "Default" else f"C{list(tables[title]).index(row)}"
                    axes.plot(list(values), list(values.values()), ".-", color=colour, label=row)
                    if then := PRINTED_FOR_TEN.get(title, {}).get(row):
                        axes.plot(["10"], [then], "x", color=colour)
                axes.set(title=title, xlabel=across, ylim=(0, 103))
            panels[0].set_ylabel("% of pixels right")
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper", frameon=False)
        folder.mkdir(parents=True, exist_ok=True)
        figure.savefig(folder / name, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--plots", type=Path, help="a folder for the curves")
    parser.add_argument("--only", action="append", choices=[experiment.__name__ for experiment in EXPERIMENTS])
    parser.add_argument("--mosaics", type=int, default=2, help="for each number of regions")
    options = parser.parse_args()
    for experiment in EXPERIMENTS:
        if experiment.__name__ in (options.only or [experiment.__name__]):
            print_tables(tables := experiment(options.data, options.mosaics))
            if options.plots and "Brodatz, clean" in tables:
                plot(tables, options.plots)


if __name__ == "__main__":
    main()
