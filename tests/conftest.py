import os
import sys
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tensors are small, and Ray's workers need the other cores
for inherited in ("RAY_ADDRESS", "RAY_JOB_CONFIG_JSON_ENV_VAR"):  # no test may reach a real cluster
    os.environ.pop(inherited, None)
sys.path.append(str(Path(__file__).parent / "cluster"))  # Ray's workers import the scripted worker by name
