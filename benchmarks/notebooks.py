"""Run All beside the imports alone, and a slider move beside `interact`, in one run.

python benchmarks/notebooks.py
"""

from copy import deepcopy
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from time import perf_counter

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"

# Runs in the notebook's kernel, straight after its slider, so that both sides send out their
# pictures for real. `interact` is given a head start: it redraws the finished figure, at the
# slider's resolution, and is spared building a new one.
SLIDER_RACE = """
import io, statistics, timeit, ipywidgets, IPython.display
slider = Out[max(Out)]

def redraw(position):
    slider._update(*(control.value for control in slider._sliders))
    figure.savefig(buffer := io.BytesIO(), format="png", bbox_inches="tight")
    display(IPython.display.Image(buffer.getvalue()))

def seconds(control):
    positions = iter(3 * [1, 2, 3, 4, 5])
    move = lambda: setattr(control, "index", next(positions))
    return statistics.median(timeit.repeat(move, number=1, repeat=15))

ours = seconds(slider._sliders[0])
figure = slider.figure
figure.set_layout_engine("constrained")
rival = ipywidgets.SelectionSlider(options=range(6))
ipywidgets.interact(redraw, position=rival)
theirs = seconds(rival)
"""


def run(notebook: NotebookNode, cells: list[NotebookNode]) -> NotebookNode:
    part = deepcopy(notebook)
    part.cells = deepcopy(cells)
    return NotebookClient(part).execute(cwd=NOTEBOOKS, stderr=DEVNULL)


def seconds(notebook: NotebookNode, cells: list[NotebookNode]) -> float:
    start = perf_counter()
    run(notebook, cells)
    return perf_counter() - start


def slider_seconds(notebook: NotebookNode, cells: list[NotebookNode]) -> list[float]:
    last = next(place for place, cell in enumerate(cells) if "_slider(" in cell.source)
    race = [nbformat.v4.new_code_cell(source) for source in (SLIDER_RACE, "print(ours, theirs)")]
    printed = run(notebook, cells[: last + 1] + race).cells[-1].outputs[0].text
    return [float(number) for number in printed.split()]


def main() -> None:
    print("| Notebook | Imports | Run All | Ratio | Slider move | `interact` | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        pairs = [(seconds(notebook, cells[:1]), seconds(notebook, cells)) for _ in range(3)]
        imports, whole = map(median, zip(*pairs, strict=True))
        ours, theirs = slider_seconds(notebook, cells)
        print(
            f"| {path.name[:2]} | {imports:.1f} s | {whole:.1f} s | {whole / imports:.1f} "
            f"| {1000 * ours:.0f} ms | {1000 * theirs:.0f} ms | 1/{theirs / ours:.1f} |"
        )


if __name__ == "__main__":
    main()
