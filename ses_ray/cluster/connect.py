"""Start an embedded Ray, or join a cluster. Only for a process of our own: it changes the environment for good."""

from __future__ import annotations

import json
import logging
import os
import secrets
import site
from pathlib import Path

import ses_ray
from ses_ray.cluster.request import JOB_CONFIG, Request
from ses_ray.options import OptionError


def quiet_environment(home: Path) -> dict[str, str]:
    """Set before Ray is imported, these keep it on loopback, and from contacting anything. `home` must be private."""
    (home / "ray_bootstrap_config.yaml").write_text("{}")  # without it, Ray asks cloud metadata addresses where it is
    token = home / ".ray" / "auth_token"  # Ray would make one, and print that it did
    token.parent.mkdir(mode=0o700)
    token.touch(mode=0o600)
    token.write_text(secrets.token_hex(32))
    return {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "none",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        "PYTHONUSERBASE": site.getuserbase(),  # workers still find what was installed with --user
        "HOME": str(home),
    }


def connect(request: Request, scratch: Path) -> bool:
    """Returns whether the Ray is embedded."""
    address = request.address or (os.environ.get("RAY_ADDRESS", "auto") if JOB_CONFIG in os.environ else "local")
    if address == "local":
        _embed(request, scratch)
    else:
        _join(address)
    return address == "local"


def _embed(request: Request, scratch: Path) -> None:
    home = str(Path.home())
    os.environ.pop(JOB_CONFIG, None)
    os.environ.update(quiet_environment(scratch), OMP_NUM_THREADS="1")
    import ray

    ray.init(
        address="local",
        num_cpus=request.workers,
        include_dashboard=False,
        logging_level=logging.ERROR,
        log_to_driver=False,
        _temp_dir=str(scratch / "ray"),  # Ray opens its folder to all users, so it goes inside a private one
    )
    os.environ["HOME"] = home  # where the credentials for an object store are


def _join(address: str) -> None:
    if "://" in address:
        raise OptionError(f"address must be auto or HOST:PORT, not {address!r}. From afar, use `ray job submit`.")
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    import ray

    job = json.loads(os.environ.get(JOB_CONFIG, "{}")).get("runtime_env") or {}
    shipped = None if "py_modules" in job else {"py_modules": list(ses_ray.__path__)}
    try:
        ray.init(address=address, runtime_env=shipped, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise OptionError(f"cannot join the cluster at {address}: {error}") from None
