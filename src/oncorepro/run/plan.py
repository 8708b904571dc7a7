"""Which parameters each chapter gets in a build of the book."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from oncorepro.data.sources.gaps import Gaps
from oncorepro.errors import InputError
from oncorepro.run import parameters
from oncorepro.run.chapters import Chapter, chapter_names, read_yaml, unknown

Plan = dict[str, dict[str, Any]]


def plan(
    data: str, only: Sequence[str], extra: Mapping[str, Any], gaps: Gaps | None = None
) -> Plan:
    """Checked parameters by chapter. `data` is "simulated", "paper" or the path of a book file.

    `only` narrows the chapters, and `extra` holds parameters for all that have them. With "paper",
    a chapter whose data cannot be fetched is left out, and `gaps` is told why.
    """
    chapters = [Chapter(name) for name in only or chapter_names()]
    declared = {chapter.name: parameters.declared(chapter.notebooks) for chapter in chapters}
    known = {name: each for own in declared.values() for name, each in own.items()}
    extra = parameters.check(extra, known)
    base = Path()
    if data == "simulated":
        given: Plan = {chapter.name: {} for chapter in chapters}
    elif data == "paper":
        given = _paper_entries(chapters, bool(only), gaps or Gaps())
    else:
        given = _book_entries(chapters, bool(only), Path(data))
        base = Path(data).parent
    return {
        name: parameters.check(values, declared[name], base)
        | {key: value for key, value in extra.items() if key in declared[name]}
        for name, values in given.items()
    }


def _paper_entries(chapters: Sequence[Chapter], named: bool, gaps: Gaps) -> Plan:
    from oncorepro.data.sources.gather import Gathering

    gathering = Gathering(gaps)
    names = [chapter.name for chapter in chapters]
    for name in names:
        if name in gathering.catalogue["chapters"]:
            continue
        if named:
            raise InputError(f"The catalogue has no cohorts for {name}. Give it a book file.")
        gaps.uncatalogued.append(name)
    book = gathering.book(names)
    if not named:
        gathering.write(book)
    return {name: _entry(Chapter(name), book) for name in book["chapters"]}


def _book_entries(chapters: Sequence[Chapter], named: bool, path: Path) -> Plan:
    book = _read_book(path)
    entries = {chapter.name: _entry(chapter, book) for chapter in chapters}
    given = {name: values for name, values in entries.items() if values.get("discovery")}
    if not given or (named and len(given) < len(entries)):
        chapter = min(entries.keys() - given.keys()) if named else "any chapter"
        raise InputError(f"{path} names no `discovery` cohort for {chapter}.")
    return given


def _read_book(path: Path) -> dict[str, Any]:
    try:
        book = read_yaml(path)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    chapters = book.get("chapters") if isinstance(book, dict) else None
    if not isinstance(chapters, dict) or not all(isinstance(v, dict) for v in chapters.values()):
        raise InputError(f"{path} needs `chapters:`, with the parameters of each under its name.")
    for key in book.keys() - {"chapters", "knowledge"}:
        raise unknown("key of a book file", str(key), ["chapters", "knowledge"])
    for name in chapters:
        Chapter(str(name))
    return book


def _entry(chapter: Chapter, book: Mapping[str, Any]) -> dict[str, Any]:
    """A chapter's entry, with what it borrows: `CHAPTER.ROLE`, or `CHAPTER.ROLE.0` for one."""

    def lent(name: str, role: str, position: str = "") -> list[str]:
        folders = book["chapters"].get(name, {}).get(role) or []
        folders = folders if isinstance(folders, list) else [folders]
        return folders[int(position) : int(position) + 1] if position else folders

    borrowed = {
        parameter: [folder for link in links for folder in lent(*link.split("."))]
        for parameter, links in chapter.needs.get("borrow", {}).items()
    }
    shared = {"knowledge": book.get("knowledge") or ""}
    return shared | borrowed | book["chapters"].get(chapter.name, {})
