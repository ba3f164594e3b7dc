import pytest
from support.fusion import cold_picture
from support.labels import save


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """A folder of backgrounds, which no test may change."""
    folder = tmp_path_factory.mktemp("photos") / "my yard"
    for seed in range(6):
        save(folder / f"{seed}.jpg", cold_picture(seed=seed))
    return folder
