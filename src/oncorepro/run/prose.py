"""The book's own writing, for use outside Sphinx: its Markdown, glossary and citations."""

import re
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pybtex.database import parse_file

from oncorepro.run.chapters import ROOT, Chapter

ROLE = re.compile(r"\{[\w:]+\}`([^`<]*?)\s*(?:<[^`]*>)?`")
CITATION = re.compile(r"\s*\{cite[:\w]*\}`[^`]*`")
GLOSSARY_LINK = re.compile(r"\[([^\[\]]+)\]\([./\w]*glossary\.md\)")


class Term(NamedTuple):
    """An entry of the glossary."""

    name: str
    meaning: str

    @property
    def anchor(self) -> str:
        return "term-" + re.sub(r"\W+", "-", self.name)


@cache
def glossary() -> dict[str, Term]:
    """The glossary's entries, by each of their names in lower case."""
    text = (ROOT / "book/guide/glossary.md").read_text(encoding="utf-8")
    found = {}
    for entry in re.finditer(r"^((?:\w.*\n)+)((?:  .*\n)+)", text, re.MULTILINE):
        names = entry[1].splitlines()
        term = Term(names[0], ROLE.sub(r"\1", " ".join(entry[2].replace("*", "").split())))
        found.update(dict.fromkeys(map(str.lower, names), term))
    return found


def find_term(words: str) -> Term | None:
    """The glossary's entry for the words of a link, which may be a plural."""
    name = " ".join(words.lower().split())
    return glossary().get(name) or glossary().get(name.removesuffix("s"))


def citation(chapter: Chapter) -> dict[str, str] | None:
    """The authors, year, title, journal and DOI of a chapter's paper."""
    if not chapter.paper:
        return None
    for entry in parse_file(ROOT / "book/references.bib").entries.values():
        if entry.fields.get("doi") == chapter.paper["doi"]:
            authors = entry.persons["author"]
            fields = {
                name.lower(): re.sub(r"[{}\\]", "", text) for name, text in entry.fields.items()
            }
            first = " ".join(authors[0].last_names)
            return fields | {"authors": f"{first} et al." if len(authors) > 1 else first}
    raise LookupError(f"book/references.bib has no entry with the DOI of {chapter.name}.")


def opening_page(chapter: Chapter) -> str:
    """The Markdown of the page that opens a chapter."""
    return (ROOT / "book" / f"{chapter.name}.md").read_text(encoding="utf-8")


def title(markdown: str) -> str:
    """The first top-level heading."""
    return re.findall(r"^# (.+)", markdown, re.MULTILINE)[0]


def method_sections(chapter: Chapter) -> str:
    """The sections of an opening page that hold for any run: how we judge, and what we assumed."""
    sections = re.split(r"^(?=## )", opening_page(chapter), flags=re.MULTILINE)
    return "".join(part for part in sections if re.match(r"## (How |.*interpret)", part))


class Standalone:
    """Turns the book's Markdown into HTML that links to no other page of the book.

    A link to the glossary leads to the term's own anchor, and the term is kept in `terms`.
    """

    def __init__(self) -> None:
        self.terms: set[Term] = set()
        self._parser = MarkdownIt("commonmark").enable("table")

    def html(self, markdown: str, demote: int = 0) -> str:
        """`demote` lowers each heading by so many levels."""
        plain = ROLE.sub(r"\1", CITATION.sub("", markdown))
        plain = re.sub(r"^\([\w-]+\)=$", "", plain, flags=re.MULTILINE)
        tokens = self._parser.parse(GLOSSARY_LINK.sub(self._link_term, plain))
        tokens = [token for token in tokens if not token.info.startswith("{")]  # Directives.
        for token in tokens:
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(int(token.tag[1]) + demote, 6)}"
            token.children = self._without_book_links(token.children or [])
        return self._parser.renderer.render(tokens, self._parser.options, {})

    def _link_term(self, link: re.Match[str]) -> str:
        term = find_term(link[1])
        if not term:
            return link[1]
        self.terms.add(term)
        return f"[{link[1]}](#{term.anchor})"

    @staticmethod
    def _without_book_links(tokens: list[Token]) -> list[Token]:
        kept = []
        is_dead = False
        for token in tokens:
            if token.type == "link_open":
                target = str(token.attrs["href"])
                is_dead = not target.startswith(("http", "#term-", "#figure-", "#table-"))
            if not (is_dead and token.type in ("link_open", "link_close")):
                kept.append(token)
        return kept
