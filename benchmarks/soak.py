"""Mixed calls, 32 at a time, from four processes on one store, a fifth of them faulty or cancelled.

Usage: python -m benchmarks.soak [CALLS]. Linux only. It fails on a hang, a crash, a reply given to the wrong call,
memory or open files that grow, or a store past its bound.
"""

import asyncio
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from pith import tools
from pith.engine import Engine
from pith.reply.voice import Voice
from pith.tools.budget import Seat
from tests.formats.samples import pdf
from tests.support.host import next_offset, search_id
from tests.support.internet import Internet, Reply, authority, hang, redirect
from tests.support.pages import as_html, manual
from tests.support.providers import Hit, Providers

PROCESSES, AT_ONCE, STORE_SIZE = 4, 32, 48 * 2**20
GOOD = ["page", "page", "question", "offset", "search", "stored search", "pdf", "redirect"]
FAULTS = ["hang", "cut", "missing", "loop", "damaged", "refused", "cancelled", "cancelled"]
TEXT = manual(sections=14)


def marked(mark):
    return TEXT.replace("The ", f"{mark} ")


def answer(seen):
    kind, mark = seen.url.split("/")[-2:]
    match kind:
        case "hang" | "cancelled":
            return hang(seen)
        case "cut":
            return Reply("<p>Cut", headers={"Content-Length": 99, "Connection": "close"})
        case "missing":
            return Reply("<h1>Not Found</h1>", 404)
        case "loop" | "redirect":
            return redirect(seen.url.replace("redirect", "page"))
        case "pdf" | "damaged":
            return Reply(
                pdf([[f"{mark} is on this page."]])[: 99 if kind == "damaged" else None], type="application/pdf"
            )
    return as_html(marked(mark))


class Soaker:
    def __init__(self, number, calls):
        self.number, self.calls, self.rng = number, calls, random.Random(number)
        self.made, self.outcomes, self.samples, self.engine = 0, Counter(), [], Engine()

    async def run(self):
        async with self.engine:
            await asyncio.gather(*(self.work() for _ in range(AT_ONCE // PROCESSES)))
        return self.outcomes, self.samples

    async def work(self):
        while self.made < self.calls:
            kind = self.rng.choice(FAULTS if self.rng.random() < 0.25 else GOOD)
            await self.attempt(kind, f"mark{self.number}x{self.made}x{self.rng.randrange(10**9)}")

    async def attempt(self, kind, mark):
        url = (
            f"https://site{self.rng.randrange(20)}.example/{kind}/{mark}"
            if kind != "refused"
            else "http://localhost:1/"
        )
        if "search" in kind:
            text = await self.call(kind, mark, "web_search", query=f"socket {mark}")
            if kind == "stored search":
                await self.call(kind, mark, "get_search_content", searchId=search_id(text), query="buffer queue")
        elif kind == "cancelled":
            url = url.replace(kind, self.rng.choice([kind, "page", "pdf"]))
            call = asyncio.create_task(self.call(kind, mark, "fetch_content", url=url))
            await asyncio.wait([call], timeout=self.rng.random() / 10)
            call.cancel()
            await asyncio.wait([call])
            assert call.cancelled() or call.result()
        else:
            text = await self.call(kind, mark, "fetch_content", url=url, query="socket" if kind == "question" else "")
            if kind == "offset":
                await self.call(kind, mark, "fetch_content", url=url, offset=next_offset(text))

    async def call(self, kind, mark, tool, **arguments):
        self.made += 1
        self.outcomes["faulty or cancelled" if kind in FAULTS else "good"] += 1
        if self.made % (self.calls // 20) == 0:
            resident = int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
            self.samples.append((resident, len(list(Path("/proc/self/fd").iterdir()))))
        running = tools.run(self.engine, tool, arguments, seat=Seat(), voice=Voice(), conversation=str(self.number))
        reply = await asyncio.wait_for(running, 30)
        assert "hit a bug" not in reply.text, reply.text
        assert kind == "cancelled" or reply.is_error == (kind in FAULTS), (kind, reply.text)
        assert reply.is_error or set(re.findall(r"mark\d+x\d+x\d+", reply.text)) == {mark}, (kind, reply.text)
        return reply.text


def soak(number, calls):
    return asyncio.run(Soaker(number, calls).run())


def size_of(directory):
    return sum(map(_size, (Path(folder, name) for folder, _, names in os.walk(directory) for name in names)))


def _size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def main(calls=10_000):
    with tempfile.TemporaryDirectory() as home, Internet() as internet:
        internet.serve("https://*", answer)
        Providers(internet).hits = lambda seen: [
            Hit("https://a.example/", text=marked(re.search(rb"mark\w+", seen.body)[0].decode()))
        ]
        authority().cert_pem.write_to_path(Path(home, "authority.pem"))
        os.environ.update(HOME=home, PITH_HOME=home, PITH_PROXY=internet.url, PITH_CA_FILE=f"{home}/authority.pem")
        os.environ.update(
            PITH_TIMEOUT="5", PITH_STORE_SIZE=str(STORE_SIZE), PITH_PROVIDERS="exa", NO_PROXY="", no_proxy=""
        )
        started, largest = time.monotonic(), 0
        with ProcessPoolExecutor(PROCESSES, get_context("spawn")) as pool:
            futures = [pool.submit(soak, number, int(calls) // PROCESSES) for number in range(PROCESSES)]
            while not all(future.done() for future in futures):
                largest = max(largest, size_of(Path(home, "store")))
                internet.requests.clear()
                time.sleep(0.5)
        outcomes, samples = zip(*(future.result() for future in futures), strict=True)
    print(f"{dict(sum(outcomes, Counter()))} in {time.monotonic() - started:.0f} s")
    print(f"Store: at most {largest / 2**20:.0f} of {STORE_SIZE / 2**20:.0f} MB")
    for process in samples:
        (early_memory, early_files), (memory, files) = (
            map(max, zip(*half, strict=True)) for half in (process[:10], process[10:])
        )
        print(f"First half, second half: {early_memory:.0f}, {memory:.0f} MB; {early_files}, {files} open files")
        assert memory < early_memory * 1.1
        assert files < early_files + 20
    assert largest <= STORE_SIZE


if __name__ == "__main__":
    main(*sys.argv[1:])
