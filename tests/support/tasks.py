"""Find tasks that were left running."""

import asyncio


def running_tasks():
    """Not those that wait for a server's next peer: on Windows, asyncio makes a new one after each."""
    return {task for task in asyncio.all_tasks() if task.get_coro().__name__ != "accept_coro"}
