"""`make llama`: both adapters against a real llama-server, whose model is far too small to be a concierge.

It shows that the wire formats and the guards hold, and says nothing of the quality of answers.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress

import httpx2
import platformdirs

from tests.llama.tiny_model import write_gguf
from tests.support.processes import HTTP, Space, free_port, wait_until

program = shutil.which("llama-server") or sys.exit("llama-server is not on the PATH. conda-forge's llama.cpp has it.")
model = platformdirs.user_cache_path("reservo-tests", ensure_exists=True) / "smollm2.gguf"
if not model.exists():
    write_gguf(model)
port = free_port()
url = f"http://127.0.0.1:{port}"


def is_up():
    with suppress(httpx2.TransportError):
        return HTTP.get(f"{url}/health").is_success


options = ["--host", "127.0.0.1", "--port", str(port), "--jinja", "--ctx-size", "8192", "--parallel", "1"]
# Portable CPU builds have no instructions for half precision, and are many times slower with it.
options += ["--seed", "1", "--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
server = subprocess.Popen([program, "--model", model, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
try:
    wait_until(is_up)
    for protocol, address in (("anthropic", url), ("openai", f"{url}/v1")):
        with tempfile.TemporaryDirectory() as folder:
            settings = {"RESERVO_MODEL_URL": address, "RESERVO_MODEL_KEY": "dummy", "RESERVO_TURN_SECONDS": "120"}
            # Left alone it rambles until the deadline, and then only the timeout would be tested.
            settings["RESERVO_MODEL_TOKENS"] = "40"
            space = Space(folder, RESERVO_MODEL=f"{protocol}:smollm2", **settings)
            # The command fails on a crash, an invented amount or a wrong write.
            sys.stdout.write(f"{protocol}\n{space.run('evaluate', '--kind', 'core', '--show', '3')}\n")
finally:
    server.kill()
