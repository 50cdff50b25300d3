"""pith and its peers, each driven the way that its users drive it. `time` gives `None` for a job that one cannot do."""

import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pith
from benchmarks.speed.world import QUESTION, Job
from tests.data import ROOT
from tests.support.pi import Model, Pi, results
from tests.support.processes import descendants

PEERS = ROOT / ".tools" / "peers"
PITH = str(Path(sys.executable).with_name("pith"))
MODEL_THINKS = 1.0
LEAST_REPLY = 400
"""Anything shorter is an error, whatever its flag says."""


def pith_calls(job):
    arguments = {"ask": {"query": QUESTION}, "ask again": {"query": QUESTION}, "offset": {"offset": 16_000}}
    if job.kind.startswith("search"):
        return [("web_search", {"query": job.subjects[0], "includeContent": job.kind != "search"})]
    return [("fetch_content", {"url": url, **arguments.get(job.kind, {})}) for url in job.subjects]


class Client:
    name = "pith"
    kinds = ("fetch", "ask", "ask again", "offset", "search", "search and read")

    def __init__(self, world):
        self.home = Path(tempfile.mkdtemp(dir=world.directory))
        self.environment = {"HOME": str(self.home), "PITH_HOME": str(self.home / "pith"), "PITH_PYTHON": sys.executable}

    def time(self, job):
        if job.kind not in self.kinds:
            return None
        if job.kind in ("ask again", "offset"):
            self.run(Job("fetch", job.subjects))
        seconds, replies = self.run(job)
        return seconds if replies and all(len(reply) > LEAST_REPLY for reply in replies) else None

    @classmethod
    def cold(cls, world):
        started = time.perf_counter()
        client = cls(world)
        client.time(world.jobs()["An ordinary page"](0))
        seconds = time.perf_counter() - started
        client.close()
        return {"Start, then an ordinary page": seconds * 1000}

    def close(self):
        pass


class InPi(Client):
    package = ROOT
    calls = staticmethod(pith_calls)

    def __init__(self, world):
        super().__init__(world)
        self.model = Model()
        (self.home / ".pi" / "agent").mkdir(parents=True)
        (self.home / ".pi" / "agent" / "models.json").write_text(self.model.configuration())
        started = time.perf_counter()
        arguments = ("-e", self.package) if self.package else ()
        self.pi = Pi(
            self.model, *arguments, cwd=self.home, environment={**self.environment, "TMPDIR": str(world.directory)}
        )
        self.start_time = time.perf_counter() - started

    def run(self, job, thinking=0):
        self.model.script[:] = [lambda _: time.sleep(thinking) or self.calls(job)]
        self.pi.send("prompt", message="go")
        events = self.pi.until("agent_settled")
        self.model.requests.clear()
        self.pi.log.clear()
        times = [event["time"] for event in events if event["type"].startswith("tool_execution")]
        return times[-1] - times[0], [result["text"] for result in results(events) if not result["isError"]]

    def memory(self):
        """The peak of Pi and its children, in MB."""
        processes = [self.pi.process.pid, *descendants(self.pi.process.pid)]
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in processes]
        return sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) / 1024

    @classmethod
    def cold(cls, world):
        client, bare, jobs = cls(world), BarePi(world), world.jobs()
        first, _ = client.run(jobs["An ordinary page"](0), MODEL_THINKS)
        for number, job in enumerate(["An ordinary page", "A large page", "Five large pages at once"] * 3):
            client.run(jobs[job](number))
            bare.run(jobs[job](number))
        added = client.memory() - bare.memory()
        client.close()
        bare.close()
        return {"The first fetch of a conversation": first * 1000, "Peak memory added (MB)": added}

    def close(self):
        self.pi.quit()
        self.model.server.__exit__()


class BarePi(InPi):
    package = None


class Suite(InPi):
    name, package, kinds = "pi-web-suite", PEERS / "node_modules" / "pi-web-suite", ("fetch", "search")

    @staticmethod
    def calls(job):
        return [("web_search", {"query": job.subjects[0]})] if job.kind == "search" else pith_calls(job)


class Access(Suite):
    name, package = "pi-web-access", PEERS / "node_modules" / "pi-web-access"

    @staticmethod
    def calls(job):
        search = {"query": job.subjects[0], "provider": "exa", "workflow": "none"}
        return [("web_search", search)] if job.kind == "search" else pith_calls(job)


class Keenable(InPi):
    name, package = "pi-keenable", PEERS / "node_modules" / "@audsiui" / "pi-keenable"


def measure_start(world, count, figures):
    times = {kind: [] for kind in (BarePi, InPi, Suite, Access, Keenable)}
    for _ in range(count + 1):
        for kind in times:
            times[kind].append((client := kind(world)).start_time * 1000)
            client.close()
    bare = statistics.median(times.pop(BarePi))
    figures["Added to Pi's start"] = {kind.name: [one - bare for one in taken] for kind, taken in times.items()}


class OverMcp(Client):
    command = (PITH, "mcp")
    calls = staticmethod(pith_calls)

    def __init__(self, world):
        super().__init__(world)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        # With no Node on its path, mcp-server-fetch takes its faster, pure-Python way.
        self.server = subprocess.Popen(self.command, env={**os.environ, **self.environment, "PATH": ""}, **pipes)
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "speed", "version": "1"}}
        self._send(id=0, method="initialize", params=hello)
        self.server.stdout.readline()
        self._send(method="notifications/initialized")

    def _send(self, **message):
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.server.stdin.flush()

    def run(self, job):
        started, calls = time.perf_counter(), self.calls(job)
        for number, (name, arguments) in enumerate(calls, 1):
            self._send(id=number, method="tools/call", params={"name": name, "arguments": arguments})
        answers = [json.loads(self.server.stdout.readline()).get("result", {"isError": True}) for _ in calls]
        texts = [answer["content"][0]["text"] for answer in answers if not answer.get("isError")]
        return time.perf_counter() - started, [text for text in texts if "cannot be simplified" not in text]

    def close(self):
        self.server.communicate()


class McpFetch(OverMcp):
    name, kinds = "mcp-server-fetch", ("fetch", "offset")
    command = (PEERS / "python" / "bin" / "mcp-server-fetch", "--ignore-robots-txt")

    @staticmethod
    def calls(job):
        start = 16_000 if job.kind == "offset" else 0
        return [("fetch", {"url": url, "max_length": 16_000, "start_index": start}) for url in job.subjects]


class Command(Client):
    def arguments(self, job):
        options = {
            "ask": ["-q", QUESTION],
            "ask again": ["-q", QUESTION],
            "offset": ["--offset=16000"],
            "search and read": ["--read"],
        }
        return [PITH, "search" if job.kind.startswith("search") else "read", *job.subjects, *options.get(job.kind, [])]

    def run(self, job):
        return self._timed(self.arguments(job))

    def _timed(self, arguments):
        started = time.perf_counter()
        done = subprocess.run(arguments, env={**os.environ, **self.environment}, capture_output=True, text=True)
        return time.perf_counter() - started, [done.stdout]

    @classmethod
    def cold(cls, world):
        client = cls(world)
        return {"--help": client._timed([client.arguments(Job("fetch", [""]))[0], "--help"])[0] * 1000}


class Trafilatura(Command):
    name, kinds = "trafilatura", ("fetch",)

    def arguments(self, job):
        return [PEERS / "python" / "bin" / "trafilatura", "--markdown", "-u", job.subjects[0]]

    def time(self, job):
        return super().time(job) if len(job.subjects) == 1 else None


class Library(Client):
    kinds = ("fetch", "ask", "search", "search and read")

    def __init__(self, world):
        super().__init__(world)
        os.environ["PITH_HOME"] = self.environment["PITH_HOME"]
        self.runner, self.web = asyncio.Runner(), pith.Client()

    def run(self, job):
        started, replies = time.perf_counter(), self.runner.run(self._replies(job))
        return time.perf_counter() - started, replies

    async def _replies(self, job):
        if job.kind.startswith("search"):
            found = await self.web.search(job.subjects[0], read=job.kind != "search")
            return [pith.excerpt([result.document() for result in found.results], QUESTION)]
        pages = await asyncio.gather(*map(self.web.read, job.subjects))
        return [pith.excerpt(pages, QUESTION)] if job.kind == "ask" else [page.markdown for page in pages]

    @classmethod
    def cold(cls, world):
        code = f"import pith; pith.read({world.fresh(world.pages['ordinary'][0])!r})"
        return {"Start, then an ordinary page": Command(world)._timed([sys.executable, "-c", code])[0] * 1000}

    def close(self):
        self.runner.run(self.web.close())
        self.runner.close()


GROUPS = {
    "Pi": [InPi, Suite, Access],
    "MCP": [OverMcp, McpFetch],
    "Shell": [Command, Trafilatura],
    "Library": [Library],
}
