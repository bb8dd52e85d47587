"""CPU for a scripted fan-out and handoff, beside three agent frameworks, in interleaved rounds."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

import platformdirs

from benchmarks.support import report
from tests.support.environment import ROOT

# Each needs an environment of its own: openai-agents installs a package named `agents`, like ours.
PEERS = {
    "openai_agents": ["openai-agents==0.28.0"],
    "langgraph": ["langgraph==1.3.6", "langchain", "langgraph-checkpoint-sqlite"],
    "pydantic_ai": ["pydantic-ai-slim==2.82.0"],
}
ROUNDS, RUNS = 7, 60  # Many short rounds, since the machine may change speed between one framework and the next.


def python_for(peer: str) -> Path:
    folder = platformdirs.user_cache_path("reservo-benchmarks") / peer
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", "--disable-pip-version-check", *PEERS[peer]], check=True)
        (folder / "ready").touch()
    return folder / "bin/python"


def measure(name: str, python: Path) -> dict:
    environment = os.environ | {"RUNS": str(RUNS), "PYTHONPATH": str(ROOT) if name == "reservo" else ""}
    printed = subprocess.check_output([python, f"on_{name}.py"], cwd=ROOT / "benchmarks/peers", env=environment)
    return json.loads(printed)


def main() -> None:
    pythons = {"reservo": Path(sys.executable)} | {peer: python_for(peer) for peer in PEERS}
    rounds = [{name: measure(name, python) for name, python in pythons.items()} for _ in range(ROUNDS)]
    for scenario, most in (("fanout", 0.1), ("handoff", 0.1), ("fanout_sqlite", 0.2), ("handoff_sqlite", 0.2)):
        cpu = {
            name: statistics.median(one[name][scenario]["cpu_ms"] for one in rounds)
            for name in pythons
            if scenario in rounds[0][name]
        }
        detail = ", ".join(f"{name} {ms:.2f} ms" for name, ms in cpu.items())
        report(f"CPU of {scenario}, over the fastest peer's", cpu.pop("reservo") / min(cpu.values()), most, detail)


if __name__ == "__main__":
    main()
