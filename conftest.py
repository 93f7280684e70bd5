import pytest

pytest.register_assert_rewrite("harness", "compiler_harness")


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    """Tests write their files by relative name."""
    monkeypatch.chdir(tmp_path)
