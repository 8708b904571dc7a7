import pytest

from oncorepro.errors import InputError
from oncorepro.run.publish import staged


def publish(out, **files):
    with staged(out, "run") as stage:
        for name, text in files.items():
            (stage / name).write_text(text)


def content(out):
    return {path.name: path.read_text() for path in out.iterdir() if path.is_file()}


def test_a_new_run_replaces_its_own_files_and_keeps_the_users(tmp_path):
    publish(tmp_path, a="1", b="1")
    (tmp_path / "notes").write_text("mine")
    publish(tmp_path, a="2")
    assert content(tmp_path) == {"a": "2", "notes": "mine"}


def test_an_interrupted_run_changes_nothing(tmp_path):
    publish(tmp_path, a="1")
    with pytest.raises(KeyboardInterrupt), staged(tmp_path, "run") as stage:
        (stage / "a").write_text("2")
        raise KeyboardInterrupt
    assert content(tmp_path) == {"a": "1"}
    assert not stage.exists()


def test_a_users_file_is_never_overwritten(tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(InputError, match="not ours to replace"):
        publish(tmp_path, a="1", b="1")
    assert content(tmp_path) == {"a": "mine"}


def test_of_two_runs_at_once_the_last_to_finish_stands_whole(tmp_path):
    with staged(tmp_path, "run") as slow:
        (slow / "a").write_text("slow")
        publish(tmp_path, a="quick", b="quick")
    assert content(tmp_path) == {"a": "slow"}


def test_a_file_in_the_way_of_a_folder_stops_everything(tmp_path):
    (tmp_path / "tables").write_text("mine")
    with pytest.raises(InputError, match="tables is a file"), staged(tmp_path, "run") as stage:
        (stage / "a").write_text("1")
        (stage / "tables").mkdir()
        (stage / "tables/b").write_text("1")
    assert content(tmp_path) == {"tables": "mine"}
    with pytest.raises(InputError, match="tables is a file"):
        publish(tmp_path / "tables/out", a="1")


def test_a_full_disk_leaves_the_last_run_or_nothing(tmp_path, monkeypatch):
    publish(tmp_path / "old", a="1")

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        publish(tmp_path / "old", a="2", b="2")
    assert content(tmp_path / "old") == {"a": "1"}
    with pytest.raises(OSError, match="No space"), staged(tmp_path / "new/out", "run") as stage:
        (stage / "a").write_bytes(b"1")
    assert not (tmp_path / "new").exists()
