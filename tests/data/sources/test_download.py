import gzip
import hashlib
import time
from email.utils import formatdate

import pytest

from oncorepro.data.geo import TABLE_END
from oncorepro.data.sources import network as module
from oncorepro.data.sources.download import download
from oncorepro.errors import InputError

NAME = "GSE54129_series_matrix.txt.gz"
MATRIX = f"ftp.ncbi.nlm.nih.gov/geo/series/GSE54nnn/GSE54129/matrix/{NAME}"
TABLE = "www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv"
WORKBOOK = "ftp.ncbi.nlm.nih.gov/geo/series/GSE15nnn/GSE15459/suppl/GSE15459_outcome.xls"
ARCHIVE = "www.proteinatlas.org/download/tsv/cancer_data.tsv.zip"


@pytest.mark.parametrize("address", [MATRIX, TABLE, WORKBOOK, ARCHIVE])
@pytest.mark.parametrize("fault", ["cut", "error page", 403, 502, 429])
def test_a_passing_fault_is_retried(server, address, fault):
    server.faults[address.rsplit("/")[-1]] = [fault, fault]
    path, whole = download(f"https://{address}"), (server.root / address).read_bytes()
    assert path.read_bytes() == whole
    assert len(server.requests) == 3
    assert (
        path.with_name(path.name + ".sha256").read_text()[:64] == hashlib.sha256(whole).hexdigest()
    )


@pytest.mark.parametrize("fault", ["silent cut", "error page", 503])
def test_a_lasting_fault_leaves_nothing_in_the_cache(server, downloads, fault):
    server.faults[NAME] = [fault] * 8
    with pytest.raises(InputError, match=f"Cannot download {NAME}"):
        download(f"https://{MATRIX}", end=TABLE_END)
    assert not (downloads / NAME).exists()


def test_a_stalled_server_times_out(server, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT", (10, 0.3))
    server.faults[NAME] = ["stall"]
    assert download(f"https://{MATRIX}").exists()
    assert len(server.requests) > 1


@pytest.mark.parametrize("second_run", [[], ["no ranges"]])
def test_a_later_run_resumes(server, downloads, second_run):
    server.faults[NAME] = ["cut", *[503] * 7, *second_run]
    with pytest.raises(InputError):
        download(f"https://{MATRIX}")
    whole = (server.root / MATRIX).read_bytes()
    assert download(f"https://{MATRIX}").read_bytes() == whole
    assert server.requests[8:] == [(NAME, len(whole) // 2)]


@pytest.mark.parametrize("length", [100, 10**6])
def test_a_piece_of_another_version_is_discarded(server, downloads, length):
    (downloads / "partial").mkdir()
    (downloads / "partial" / NAME).write_bytes(b"x" * length)
    assert download(f"https://{MATRIX}").read_bytes() == (server.root / MATRIX).read_bytes()


def test_a_wrong_checksum_is_refused(server):
    with pytest.raises(InputError, match="checksum"):
        download(f"https://{TABLE}", sha256="0" * 64)


def test_a_missing_file_is_not_retried(server):
    with pytest.raises(InputError, match="404"):
        download(f"https://{TABLE}.gz")
    assert len(server.requests) == 1


def test_no_network_is_waited_out_once_and_a_copy_is_accepted(server, downloads, closed_port):
    with pytest.raises(InputError, match="no connection") as error:
        download(f"https://{MATRIX}")
    with pytest.raises(InputError, match="no host answers"):
        download(f"https://{TABLE}")
    assert sum(server.pauses) == 30
    assert MATRIX in str(error.value) and str(downloads / NAME) in str(error.value)
    (downloads / NAME).write_bytes((server.root / MATRIX).read_bytes())
    assert download(f"https://{MATRIX}", end=TABLE_END) == downloads / NAME


def test_a_refused_connection_is_retried(server, closed_port, monkeypatch):
    monkeypatch.setattr(
        module.time, "sleep", lambda _: monkeypatch.setenv("ONCOREPRO_MIRROR", server.address)
    )
    assert download(f"https://{MATRIX}").exists()


def test_a_host_that_fails_alone_gets_two_minutes_once(server):
    other = MATRIX.replace("GSE54129", "GSE19826").replace("GSE54nnn", "GSE19nnn")
    server.faults = {NAME: [503] * 9, other.rsplit("/")[-1]: [503], "GSE15459_outcome.xls": [503]}
    for address in (MATRIX, other):
        with pytest.raises(InputError, match="503"):
            download(f"https://{address}")
    assert sum(server.pauses) == 120
    download(f"https://{other}")
    assert download(f"https://{WORKBOOK}").exists()


@pytest.mark.parametrize("form", [str, lambda wait: formatdate(time.time() + wait, usegmt=True)])
def test_retry_after_is_honoured(server, form):
    server.faults[NAME] = [(429, form(90)), (503, "soon")]
    download(f"https://{MATRIX}")
    assert server.pauses == [pytest.approx(90, abs=5), 2]


def test_a_wait_of_hours_is_declined(server):
    server.faults[NAME] = [(503, "7200")]
    with pytest.raises(InputError, match="503"):
        download(f"https://{MATRIX}")
    assert not server.pauses


def test_an_attempt_that_made_progress_does_not_count(server):
    server.faults[NAME] = ["cut", 503, 503] * 9
    assert download(f"https://{MATRIX}").read_bytes() == (server.root / MATRIX).read_bytes()
    assert max(server.pauses) == 4


def test_a_table_that_always_breaks_at_one_place_is_given_up(server, downloads):
    server.faults[TABLE.rsplit("/")[-1]] = ["cut"] * 20
    with pytest.raises(InputError, match="broke off"):
        download(f"https://{TABLE}")
    assert sum(server.pauses) == 120 and not list((downloads / "partial").iterdir())


def test_a_cached_file_that_lost_its_end_is_refused_and_kept(server):
    path = download(f"https://{MATRIX}", end=TABLE_END)
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes())[:-200]))
    with pytest.raises(InputError, match="does not end in"):
        download(f"https://{MATRIX}", end=TABLE_END)
    assert path.exists()
