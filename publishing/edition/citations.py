"""Citations by author and year, and the list of references that they lead to."""

from pathlib import Path

from pybtex.backends.plaintext import Backend
from pybtex.database import Entry, parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style


class References:
    def __init__(self, path: Path) -> None:
        self.entries = parse_file(str(path)).entries

    def cite(self, keys: list[str], in_sentence: bool) -> str:
        """Bianconi (2013), or (Bianconi, 2013; Jaynes, 1957)."""
        links = []
        for key in keys:
            names, year = _names(self.entries[key]), self.entries[key].fields.get("year", "n.d.")
            text = f"{names} ({year})" if in_sentence else f"{names}, {year}"
            links.append(f"[{text}](#cite-{key})")
        return ", ".join(links) if in_sentence else f"({'; '.join(links)})"

    def listing(self) -> str:
        """A paragraph for each entry, with its target."""
        style, paragraphs = Style(), []
        for entry in sorted(self.entries.values(), key=lambda x: (_names(x).lower(), x.key)):
            text = style.format_entry("", entry).text.render(Backend()).replace("*", r"\*")
            label = f"{_names(entry)} ({entry.fields.get('year', 'n.d.')})"
            paragraphs.append(f"(cite-{entry.key})=\n**{label}.** {text}")
        return "\n\n".join(paragraphs)


def _names(entry: Entry) -> str:
    people = entry.persons.get("author") or entry.persons["editor"]
    names = [str(Text.from_latex(" ".join(x.prelast_names + x.last_names))) for x in people]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
