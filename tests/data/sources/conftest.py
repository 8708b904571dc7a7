import os
import runpy
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from oncorepro.data.sources import network

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    files = runpy.run_path(BENCHMARKS / "stand_ins.py")["StandIns"](
        tmp_path_factory.mktemp("hosts"), shrink=1000
    )
    files.write_all()
    return files


@pytest.fixture
def server(stand_ins, tmp_path, monkeypatch):
    """A loopback mirror of every maker, and an empty cache. Waits go into its `pauses`."""
    with runpy.run_path(BENCHMARKS / "loopback.py")["serve"](stand_ins.root) as running:
        monkeypatch.setenv("ONCOREPRO_MIRROR", running.address)
        monkeypatch.setenv("ONCOREPRO_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("ONCOREPRO_CATALOGUE", str(stand_ins.root / "catalogue.yml"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        running.pauses = []
        clock = SimpleNamespace(sleep=running.pauses.append, monotonic=time.monotonic)
        monkeypatch.setattr(network, "time", clock)
        network.network.begin([])
        yield running


@pytest.fixture
def closed_port(server, monkeypatch):
    """Every host refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ONCOREPRO_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


@pytest.fixture
def downloads(server, tmp_path):
    folder = tmp_path / "cache" / "downloads"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def real():
    if not os.environ.get("ONCOREPRO_TEST_DATA"):
        pytest.skip("ONCOREPRO_TEST_DATA does not name a folder of real files")
    return Path(os.environ["ONCOREPRO_TEST_DATA"])
