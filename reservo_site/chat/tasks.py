"""Procrastinate's task for a turn. Loaded only when RESERVO_WORKERS is set."""

import asyncio

from procrastinate.contrib.django import app

from reservo_site.chat.threads import run_on_a_thread


@app.task(name="answer_turn")
async def answer_turn(turn_id: int) -> None:
    # A plain synchronous task would share asyncio's default pool, which on two cores has six threads.
    await asyncio.wrap_future(run_on_a_thread(turn_id))
