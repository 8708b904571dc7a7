"""Bring a file into the cache, whole or not at all."""

import gzip
import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import requests
from filelock import FileLock
from platformdirs import user_cache_path
from urllib3.exceptions import HTTPError

from oncorepro.data.sources.network import Patience, network, request, retry_after
from oncorepro.errors import InputError
from oncorepro.progress import progress

PASSING = (403, 408, 425, 429)  # Besides every 5xx. NCBI answers 403 under load.
WRONG_ANSWERS = 3  # Whole answers that are not the file, before we give up.


class NotFound(InputError):
    """The server has no such file."""


class Unusable(InputError):
    """The file at `path` arrived whole, and does not hold what it should."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(cause if path.name in cause else f"{path.name}: {cause}")
        self.path = path


def cache_folder() -> Path:
    """`ONCOREPRO_CACHE`, or the user's cache folder."""
    folder = os.environ.get("ONCOREPRO_CACHE") or user_cache_path("oncorepro")
    return Path(folder).expanduser().absolute()


def cached_path(url: str, name: str = "") -> Path:
    """Where the cache keeps this file."""
    return cache_folder() / "downloads" / (name or unquote(url).rsplit("/", 1)[1])


def download(url: str, sha256: str = "", name: str = "", end: str = "", head: bool = False) -> Path:
    """The cached copy of `url`, fetched if need be. `end` is the last line of a whole file.

    With `head`, the file is gzipped, and only its text down to `end` is fetched. A copy that the
    user put in the cache gets the same checks as a download.
    """
    path = cached_path(url, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    record = path.with_name(path.name + ".sha256")
    with FileLock(f"{path}.lock"):
        if not path.exists():
            _fetch(url, path, sha256, end, head)
        elif not sha256 and record.exists() and record.read_bytes()[:64] == _hash(path).encode():
            return path
        elif fault := _fault(path, sha256, end):
            raise InputError(f"{path} cannot be used: {fault}. Delete it to fetch it again.")
        record.write_text(f"{_hash(path)}  {path.name}\n", encoding="utf-8")
    return path


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Lay whatever goes wrong in reading a download to that file."""
    try:
        yield
    except Unusable:
        raise
    except KeyError as error:
        raise Unusable(path, f"It has no column {error}.") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise Unusable(path, str(error)) from error


@contextmanager
def setting_aside() -> Iterator[None]:
    """Move a download that proves unusable to `refused/`, so that the next run fetches it anew."""
    try:
        yield
    except Unusable as error:
        if error.path.parent == cache_folder() / "downloads" and error.path.exists():
            target = cache_folder() / "refused" / error.path.name
            target.parent.mkdir(exist_ok=True)
            error.path.replace(target)
            Path(f"{error.path}.sha256").unlink(missing_ok=True)
            error.args = (f"{error} The file is now {target}",)
        raise


def _fetch(url: str, path: Path, sha256: str, end: str, head: bool) -> None:
    part = path.parent / "partial" / path.name
    part.parent.mkdir(exist_ok=True)
    # Only a checksum can show that two pieces belong to the same version of a file.
    resumable = bool(sha256) or path.suffix in (".gz", ".zip")
    if not resumable:
        part.unlink(missing_ok=True)
    patience = Patience(url, path.name)
    furthest = _size(part)
    wrong_answers = 0
    fault = "no host answers"
    kind = InputError
    while not network.offline:
        asked = 0.0
        try:
            if head:
                _transfer_head(url, part, end)
            else:
                _transfer(url, part)
        except requests.HTTPError as error:
            status = error.response.status_code
            fault = f"the server answered {status}"
            asked = retry_after(error.response)
            if status < 500 and status not in PASSING:
                network.heard_from(url)
                kind = NotFound if status == 404 else InputError
                break
        except requests.ConnectionError:
            fault = "no connection"
        except (requests.RequestException, HTTPError, EOFError) as error:
            fault = "the transfer broke off or timed out"
            if isinstance(error, ValueError):
                fault = f"the address is not valid ({error})"
                break
        else:
            network.heard_from(url)
            if not (fault := _fault(part, sha256, end)):
                part.replace(path)
                return
            part.unlink()
            furthest = 0
            wrong_answers += 1
            if wrong_answers == WRONG_ANSWERS:
                break
        finally:
            reached = _size(part)
            if not resumable:
                part.unlink(missing_ok=True)
        if reached > furthest:
            furthest = reached
            patience.progressed()
        if not patience.wait(fault, asked):
            break
    raise kind(
        f"Cannot download {path.name}: {fault}. Try again, or get it from {url} and save it as "
        f"{path}"
    )


def _transfer(url: str, part: Path) -> None:
    start = _size(part)
    with request(url, start) as response:
        if start and response.status_code == 416:  # Nothing is left to send.
            return
        response.raise_for_status()
        start = start if response.status_code == 206 else 0
        size = int(response.headers.get("Content-Length", 0))
        total = size and start + size
        bar = progress(None, part.name, initial=start, total=total, unit="B", unit_scale=True)
        with bar, part.open("ab" if start else "wb") as file:
            for block in response.raw.stream(1 << 16, decode_content=part.suffix != ".gz"):
                bar.update(file.write(block))


def _transfer_head(url: str, part: Path, end: str) -> None:
    """Unpack as it arrives, and hang up at `end`: the rest may be tens of gigabytes."""
    with request(url) as response:
        response.raise_for_status()
        with part.open("wb") as file, gzip.open(response.raw) as lines:
            try:
                for line in progress(lines, part.name, unit=" lines"):
                    file.write(line)
                    if line.startswith((end.encode(), b"^SAMPLE")):
                        return
            except (gzip.BadGzipFile, zlib.error):
                return  # What was written lacks `end`, and so is refused.


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fault(path: Path, sha256: str, end: str) -> str:
    """Why this is not the whole file, or nothing if it is."""
    with path.open("rb") as file:
        if file.read(1000).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            return "it is a web page, not the data"
    if sha256:
        return "" if _hash(path) == sha256 else "its checksum is not the catalogue's"
    try:
        if path.suffix in (".xls", ".xlsx"):
            pd.read_excel(path, sheet_name=None)
            return ""
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return "the archive is damaged" if archive.testzip() else ""
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = tail = file.read(1 << 20)
            while block := file.read(1 << 20):
                tail = tail[-100:] + block
    except Exception:  # Each library has its own errors for a file that is not of its kind.
        return f"it is not a whole {path.suffix} file"
    if end:
        return "" if tail.rstrip().endswith(end.encode()) else f"it does not end in `{end}`"
    if path.suffix == ".gz":
        return ""
    if b"\t" not in start:
        return "it is not a table"
    return "" if tail.endswith((b"\n", b"\r")) else "it stops in the middle of a line"
