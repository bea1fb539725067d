import secrets
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import pytest

from ses_ray.cluster.connect import quiet_environment


@pytest.fixture(scope="session")
def _ray_settings():
    """Once a session, since Ray keeps the first token that it reads."""
    with tempfile.TemporaryDirectory(prefix="ses-ray-", dir="/tmp") as home:  # short, for the paths of sockets
        yield quiet_environment(Path(home)) | {"RAY_TMPDIR": home, "PYTHONPATH": str(Path(__file__).parent)}


@pytest.fixture(scope="module")
def ray(_ray_settings):
    """The only way in which a test may import Ray, whose defaults reach outside the machine."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _ray_settings.items():
            patch.setenv(name, value)
        import ray

        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before its settings were made"
        yield ray


@pytest.fixture
def s3(monkeypatch):
    """Gives the URI of a name in a new bucket of a server on loopback. Nothing asks a real service who or where."""
    dummies = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}
    for name, value in (dummies | {"AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    from moto.server import ThreadedMotoServer
    from pyarrow.fs import S3FileSystem

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    settings = {
        "region": "us-east-1",
        "scheme": "http",
        "endpoint_override": "{}:{}".format(*server.get_host_and_port()),
    }
    bucket = f"bucket-{secrets.token_hex(4)}"
    S3FileSystem(access_key="test", secret_key="test", allow_bucket_creation=True, **settings).create_dir(bucket)
    yield lambda name: f"s3://test:test@{bucket}/{name}?{urlencode(settings)}"
    server.stop()
