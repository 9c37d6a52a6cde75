"""The terminal's baseline: a chat on the OpenAI Agents SDK, which streams an answer to each line of input."""

import argparse
import asyncio
import json
import sys
from datetime import datetime
from pathlib import Path

from agents import (
    Agent,
    OpenAIChatCompletionsModel,
    Runner,
    SessionSettings,
    SQLiteSession,
    function_tool,
    set_tracing_disabled,
)
from openai import AsyncOpenAI


@function_tool
async def current_time() -> str:
    """The local date and time."""
    return datetime.now().astimezone().isoformat()


async def open_session(history: Path, limit: int) -> SQLiteSession:
    session = SQLiteSession("thread", history.with_suffix(".db"), session_settings=SessionSettings(limit=limit))
    await session.add_items(json.loads(history.read_text()))
    return session


async def answer(agent: Agent, line: str, session: SQLiteSession | None, max_turns: int) -> None:
    is_first = True
    async for event in Runner.run_streamed(agent, line, session=session, max_turns=max_turns).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            # A write for each delta would be charged to the SDK.
            print(event.data.delta, end="", flush=is_first)
            is_first = False
    print(flush=True)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--max-turns", type=int, default=1)
    parser.add_argument("--history", type=Path, help="messages as JSON; without them nothing is saved")
    parser.add_argument("--last-messages", type=int)
    options = parser.parse_args()

    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel("test-model", AsyncOpenAI(base_url=options.url, api_key="none"))
    agent = Agent(name="Helper", model=model, tools=[current_time] if options.max_turns > 1 else [])
    session = await open_session(options.history, options.last_messages) if options.history else None
    for line in sys.stdin:
        await answer(agent, line.strip(), session, options.max_turns)


asyncio.run(main())
