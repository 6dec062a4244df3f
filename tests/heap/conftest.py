import pytest


@pytest.fixture
def events(tmp_path):
    return tmp_path / "events.jsonl"
