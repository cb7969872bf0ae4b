import pytest

from core.support import compiling


@pytest.fixture(params=["plain", "compiled"])
def engine(request, monkeypatch):
    """Runs a test with the kernels as plain Python, and again compiled."""
    monkeypatch.setattr(compiling, "prepare", lambda *_: request.param == "compiled")
