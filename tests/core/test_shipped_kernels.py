"""A package's compiled kernels reach each user's cache."""

from core.support import compiling


def test_shipped_kernels_are_copied_to_where_numba_may_write(tmp_path, monkeypatch):
    index = tmp_path / "shipped" / "generic" / "search.search-1.nbi"
    index.parent.mkdir(parents=True)
    index.write_bytes(b"compiled")
    index.chmod(0o444)
    monkeypatch.setattr(compiling, "_SHIPPED", tmp_path / "shipped")
    monkeypatch.setattr(
        compiling.platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "own"
    )
    monkeypatch.setattr(compiling, "_cache_folder", compiling._cache_folder.__wrapped__)

    assert compiling._is_cached()
    (copy,) = (tmp_path / "own").rglob("*.nbi")
    assert copy.read_bytes() == b"compiled"
    assert copy.stat().st_mode & 0o200
