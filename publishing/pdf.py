"""What only the PDF needs.

Run ``python -m publishing.pdf`` to check for TeX before minutes are spent on the build.
"""

import re
import shutil
import subprocess
import sys
from copy import deepcopy

from docutils import nodes
from nbformat.v4 import new_markdown_cell, new_notebook
from sphinx.application import Sphinx

from publishing.chapters import Chapter, tags
from publishing.page import SOLUTION, Page

PROGRAMS = {"xelatex": "texlive-xetex", "latexmk": "latexmk", "xindy": "xindy"}
FILES = {
    "fncychap.sty": "texlive-latex-extra",
    "fontspec.sty": "texlive-latex-recommended",
    "pzdr.tfm": "texlive-fonts-recommended",
    "FreeSerif.otf": "fonts-freefont-otf",
    "DejaVuSansMono.ttf": "fonts-dejavu-core",
    "tgtermes.sty": "tex-gyre",
    "lmodern.sty": "lmodern",
}


def with_solutions_last(chapter: Chapter) -> Chapter:
    """Paper does not fold, so the solutions follow all the exercises, where the eye will not stray.

    They lose their boxes, in which LaTeX would let a long listing run off the page.
    """
    cells = [cell for cell in chapter.cells if "solution" not in tags(cell)]
    solutions = [deepcopy(cell) for cell in chapter.cells if "solution" in tags(cell)]
    number = 0
    for cell in solutions:
        cell.metadata["tags"].remove("solution")
        if box := SOLUTION.fullmatch(cell.source):
            number += 1
            cell.source = f"```{{rubric}} Solution {chapter.number}.{number}\n```\n\n{box[3]}"
    if solutions:
        cells += [new_markdown_cell("## Solutions"), *solutions]
    notebook = new_notebook(metadata=chapter.notebook.metadata)
    notebook.cells.extend(cells)  # the same objects, by which the index of equations knows them
    return Chapter(chapter.path, notebook)


def keep_chapter_numbers(page: Page, chapters: list[Chapter]) -> None:
    """LaTeX would number the sections of the Welcome page, and the appendices, as chapters."""
    cells = page.notebook.cells
    if page.chapter.path == chapters[0].path:
        for cell in (cell for cell in cells if cell.cell_type == "markdown"):
            cell.source = re.sub(r"(?m)^## (.*)", r"```{rubric} \1\n```", cell.source)
        title, _, rest = cells[0].source.partition("\n")
        heading = _latex(r"\chapter*{" + page.chapter.title + r"}\markboth{}{}")
        cells[0].source = f"{title}\n\n{heading}\n{rest}"
    if page.chapter.path == [chapter.path for chapter in chapters if chapter.number][-1]:
        lettered = r"\appendix\renewcommand{\thefigure}{\thechapter.\arabic{figure}}"
        lettered += r"\renewcommand{\thetable}{\thechapter.\arabic{table}}"
        cells.append(new_markdown_cell(_latex(lettered)))


def wrap_long_tables(app: Sphinx, doctree: nodes.document) -> None:
    """Let a long table break across pages. Without widths, its columns run off the side."""
    for table in doctree.findall(nodes.table) if app.builder.format == "latex" else []:
        if len(rows := list(table.findall(nodes.row))) > 12:
            table["classes"] = ["colwidths-given", "longtable"]
            for at, column in enumerate(table.findall(nodes.colspec)):
                column["colwidth"] = round(10 * max(_width(row[at]) for row in rows) ** 0.5)


def _width(entry: nodes.Element) -> float:
    """Roughly, in letters. Mathematics is far shorter than its source, and code is set wider."""
    maths, code = (
        "".join(x.astext() for x in entry.findall(kind)) for kind in (nodes.math, nodes.literal)
    )
    return len(entry.astext()) - 0.75 * len(maths) + 0.5 * len(code)


def _latex(command: str) -> str:
    return f"```{{raw}} latex\n{command}\n```"


def missing() -> list[str]:
    """The Debian packages that are still needed."""
    lacking = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    return lacking + [package for file, package in FILES.items() if not _tex_has(file)]


def _tex_has(file: str) -> bool:
    if not shutil.which("kpsewhich"):
        return False
    return subprocess.run(["kpsewhich", file], capture_output=True).returncode == 0


if __name__ == "__main__" and (packages := missing()):
    sys.exit(
        "The PDF needs TeX packages that are missing. On Debian or Ubuntu:\n\n"
        f"    sudo apt-get install {' '.join(packages)}\n\n"
        "Elsewhere, a full TeX Live or MacTeX has them all."
    )
