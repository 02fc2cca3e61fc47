import pytest


@pytest.fixture(scope="session")
def registry_samples(public_data, require):
    """The API's specification, some of its replies and a download from the site."""
    folder = public_data.parent / "registry"
    require(folder.is_dir(), "there is no folder `registry` beside the public data")
    return folder
