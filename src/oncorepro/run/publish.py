"""Move finished files into an output folder, without harm to anything else that is there."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from oncorepro.errors import InputError

STATE = ".oncorepro"


def _listed(out: Path, owner: str = "*") -> set[str]:
    lists = (out / STATE).glob(f"{owner}.files")
    return {name for path in lists for name in json.loads(path.read_bytes())}


def write_whole(path: Path, text: str) -> None:
    """Write a file so that a full disk leaves the old one, or none."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")  # A pipe or a device cannot be replaced.
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    with TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as scratch:
        Path(scratch, path.name).write_bytes(text.encode())
        Path(scratch, path.name).replace(path)


def refuse_foreign(out: Path, names: Iterable[str]) -> None:
    """Refuse to overwrite a file that an earlier run did not write, or one in a folder's way."""
    names = sorted(names)
    for name in [f"{STATE}/lock", *names]:
        for folder in (out / name).parents:
            if os.path.lexists(folder) and not folder.is_dir():
                raise InputError(
                    f"{folder} is a file, where the output needs a folder. Move it, or choose "
                    "another output folder."
                )
    ours = _listed(out)
    for name in names:
        foreign = name not in ours and not name.startswith(STATE) and (out / name).exists()
        if foreign or (out / name).is_dir():
            raise InputError(f"{out / name} is not ours to replace. Choose another output folder.")


@contextmanager
def staged(out: Path, owner: str) -> Iterator[Path]:
    """A scratch folder whose files, if the block succeeds, replace those `owner` last wrote."""
    refuse_foreign(out, [])
    made = [folder for folder in (out / STATE, out, *out.parents) if not folder.exists()]
    (out / STATE).mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=out / STATE, prefix="unfinished-") as scratch:
            yield Path(scratch).resolve()
            with FileLock(out / STATE / "lock"):
                _move(Path(scratch), out, owner)
    except BaseException:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
        raise


def _move(stage: Path, out: Path, owner: str) -> None:
    """Whatever takes room comes first, so that a full disk stops it before any file is replaced."""
    names = {path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()}
    names.discard(f"{STATE}/lock")
    refuse_foreign(out, names)
    stale = _listed(out, owner) - names
    record = out / STATE / f"{owner}.files"
    write_whole(record, json.dumps(sorted(names | stale)))
    for name in names:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
    for name in sorted(names, key=lambda name: name == "results.json"):
        (stage / name).replace(out / name)
    for name in stale:
        if (out / name).resolve().is_relative_to(out.resolve()) and (out / name).is_file():
            (out / name).unlink()
    write_whole(record, json.dumps(sorted(names)))
