import json

import pytest
from support.flames import TINY, write_crops


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, with crops and the params of tiny networks."""
    write_crops(tmp_path)
    (tmp_path / "params.yaml").write_text(json.dumps(TINY))
    monkeypatch.chdir(tmp_path)
    return tmp_path
