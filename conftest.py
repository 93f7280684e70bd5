import pytest

pytest.register_assert_rewrite("harness", "compiler_harness")
pytest_plugins = ["harness.sampling"]


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    """Tests write their files by relative name."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def assembly_cache(request, tmp_path_factory, monkeypatch):
    """Never the user's own. A test of the assemblers gets an empty one, so that they run."""
    from harness.kept import DEV_CACHE

    is_fresh = request.node.get_closest_marker("assembler")
    folder = tmp_path_factory.mktemp("assemblies") if is_fresh else DEV_CACHE / "assemblies"
    monkeypatch.setenv("PLUMBLINE_CACHE", str(folder))
    monkeypatch.delenv("PLUMBLINE_CACHE_LIMIT", raising=False)
    monkeypatch.setattr("harness.kept.keeps_assemblies", not is_fresh)
