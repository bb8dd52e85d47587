"""The server's resident memory over 10,000 turns, without the encoder and with it. Linux only."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.support import report, scratch_folder, set_up
from tests.support.processes import Member, Space

TURNS, SETTLED_AFTER, BATCH = 10_000, 3000, 1000


def resident_mb(pid: int) -> float:
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def measure(encoder: str, most_mb: int) -> None:
    # All different, so that no cache stops growing merely because it has seen them.
    from reservo_site.concierge.training.examples import MARKED, all_examples

    texts = [" ".join(MARKED.sub(r"\1", text) for _, text in example.parts) for example in all_examples()]
    texts = [texts[(number * 7919) % len(texts)] for number in range(TURNS)]
    with Space(scratch_folder(), RESERVO_ENCODER=encoder, EMAIL_URL="dummymail://") as space:
        (token,) = space.with_members(1)
        if encoder == "auto":
            space.run("fetch_encoder")
        server, sizes = space.serve(), {}
        member = Member(token, server)

        def converse(some: list[str]) -> None:
            route = member.open_conversation()
            assert all(member.post(route, {"text": text}).status_code == 201 for text in some)

        for done in range(BATCH, TURNS + 1, BATCH):
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(converse, [texts[first : first + 20] for first in range(done - BATCH, done, 20)]))
            sizes[done] = resident_mb(server.pid)
    name = "with the encoder" if encoder == "auto" else "without the encoder"
    report(f"Most resident MB {name}", max(sizes.values()), most_mb)
    detail = " ".join(f"{size:.0f}" for size in sizes.values())
    report(
        f"Memory at turn {TURNS:,} over turn {SETTLED_AFTER:,}, {name}",
        sizes[TURNS] / sizes[SETTLED_AFTER],
        1.05,
        detail,
    )


if __name__ == "__main__":
    set_up()
    measure("off", 200)
    measure("auto", 400)
