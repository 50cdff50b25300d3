"""The tools over MCP, on standard input and output."""

import asyncio
import base64
import os
import signal

from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from pith import __version__, settings, tools
from pith.engine import Engine
from pith.errors import BadSettings
from pith.reply.voice import Voice
from pith.tools import warming
from pith.tools.budget import Overlaps


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The SDK would wait for another line of input before leaving.
    warming.server()
    asyncio.run(_serve())


async def _serve() -> None:
    conversation, overlaps = os.urandom(8).hex(), Overlaps()

    async def list_tools(_: ServerRequestContext, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(name) for name in _declared()])

    async def call_tool(_: ServerRequestContext, call: types.CallToolRequestParams) -> types.CallToolResult:
        if refusal := _refusal(call.name):
            return types.CallToolResult(content=[types.TextContent(text=refusal)], is_error=True)
        async with overlaps.seat() as seat:
            reply = await tools.run(
                engine, call.name, call.arguments or {}, seat=seat, voice=Voice(), conversation=conversation
            )
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
        if reply.image:
            content.append(types.ImageContent(data=base64.b64encode(reply.image).decode(), mime_type=reply.image_type))
        return types.CallToolResult(content=content, is_error=reply.is_error)

    server = Server("pith", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)
    async with Engine() as engine, stdio_server() as (requests, responses):
        await server.run(requests, responses, server.create_initialization_options())


def _declared() -> list[str]:
    """With damaged settings the core tools are still offered, and each call says what to mend."""
    try:
        return tools.declared(settings.load().tools, in_pi=False)
    except BadSettings:
        return tools.declared(("core",), in_pi=False)


def _refusal(name: str) -> str:
    try:
        offered = tools.declared(settings.load().tools, in_pi=False)
    except BadSettings as error:
        return str(error)
    return "" if name in offered else f"That tool is not on. Use: {', '.join(offered)}."


def _tool(name: str) -> types.Tool:
    declared = tools.declaration(tools.TOOLS[name])
    hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=True)
    return types.Tool(
        name=name, description=declared["description"], input_schema=declared["parameters"], annotations=hints
    )
