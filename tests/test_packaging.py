import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_the_package_and_the_command(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "ses_ray", source / "ses_ray", ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    expected = {path.relative_to(source).as_posix() for path in (source / "ses_ray").rglob("*") if path.is_file()}

    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", *offline, "-w", tmp_path, source], check=True)

    with zipfile.ZipFile(next(tmp_path.glob("ses_ray-*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        entry_points = next(name for name in wheel.namelist() if name.endswith("entry_points.txt"))
        assert b"ses-ray = ses_ray.cli" in wheel.read(entry_points)
