from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def config(ray):
    """With Ray's defaults filled in, since those are what open ports."""
    from ray.autoscaler._private.util import prepare_config, validate_config

    config = prepare_config(yaml.safe_load((ROOT / "cluster.yaml").read_text()))
    validate_config(config)
    return config


def test_a_cpu_head_scales_spot_gpu_workers_from_zero(config):
    nodes = dict(config["available_node_types"])
    assert "GPU" not in nodes.pop(config["head_node_type"])["resources"]
    (workers,) = nodes.values()
    assert workers["min_workers"] == 0 < workers["max_workers"]
    assert workers["resources"]["GPU"] >= 1
    assert workers["node_config"]["InstanceMarketOptions"]["MarketType"] == "spot"


def test_nothing_is_open_to_the_world_and_no_nightly_build_is_installed(config):
    assert all(node["node_config"]["SecurityGroupIds"] for node in config["available_node_types"].values())
    assert "--dashboard-host=127.0.0.1" in config["head_start_ray_commands"][-1]
    assert "0.0.0.0" not in str(config)
    assert "ray-wheels" not in str(config)
