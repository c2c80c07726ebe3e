"""Figures and explorers on a page, from what `kernel.py` has left in a cell's output."""

import json
import re
from html import escape

from nbformat import NotebookNode

from publishing.reuse import fingerprint
from publishing.templating import render

EXPLORER = "application/vnd.mxlib.frames+json"
FIGURE = "application/vnd.mxlib.figure+json"


class Pictures:
    """Those of one page. `files` maps paths in the site to the explorers' frames."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.figures: list[NotebookNode] = []

    def explorer(self, frames: NotebookNode, alt: str) -> str:
        """The files are named after their contents, so that no browser shows old frames."""
        name = f"explorer-{fingerprint(frames.files, frames.picture)[:10]}"
        self.files[f"_frames/{name}.svg"] = frames.picture.encode()
        for file, packed in frames.files.items():
            # A script, because a page that is opened as a file may fetch nothing else.
            script = f'document.currentScript.packed = "{packed}";'
            self.files[f"_frames/{name}-{file}.js"] = script.encode()
        return render("explorer.html", name=name, path=f"../_frames/{name}", alt=alt, **frames)

    def figure(self, facts: NotebookNode) -> str:
        """Classes for a figure's image. Sphinx passes on no other attribute, so see `annotate`."""
        self.figures.append(facts)
        return f"dark-light mx-figure mx-figure-{len(self.figures) - 1}"

    def annotate(self, html: str) -> str:
        def attributes(found: re.Match[str]) -> str:
            facts = self.figures[int(found[1])]
            matrices = f' data-matrices="{escape(json.dumps(facts.matrices))}"'
            size = f' data-smallest-text="{facts.smallest_text:.5f}"'
            return f'mx-figure"{size}{matrices if facts.matrices else ""}'

        html = re.sub(r'mx-figure mx-figure-(\d+)"', attributes, html)
        # A figure that has yet to load must keep its room, or the page would jump when it comes.
        html = re.sub(
            r"(<img [^>]*width: (\d+)px;) height: (\d+)px", r"\1 aspect-ratio: \2 / \3", html
        )
        return re.sub(r"dark-light mx-figure mx-figure-\d+ ", "", html)  # from the link round it


def still_caption(frames: NotebookNode) -> str:
    """Markdown, in which no punctuation means anything."""
    return re.sub(r"([!-/:-@[-`{-~])", r"\\\1", frames.caption)


def explorers(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The frames of each explorer among cells that have been run for the site."""
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return [output.data[EXPLORER] for output in outputs if EXPLORER in output.get("data", {})]


def cost(frames: NotebookNode) -> str:
    """A line for the build's log, and one more for each fault of a widened slider."""
    labels = ", ".join(control.label for control in frames.controls)
    count = f"{frames.settings} settings" + f" ({frames.impossible} impossible)" * bool(
        frames.impossible
    )
    count += f" × {frames.samples} samples" * (frames.samples > 1)
    each = 1000 * frames.seconds / (frames.settings * frames.samples)
    line = f"  {labels}: {count} in {frames.seconds:.1f} s, {each:.0f} ms a frame, "
    size = sum(map(len, frames.files.values()))
    line += f"{1000 * frames.move:.0f} ms a new move, {size / 1000:.0f} kB"
    return "\n    widened ".join([line, *frames.widening])
