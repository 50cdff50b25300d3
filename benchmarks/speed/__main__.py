"""Times every feature through every front end, beside the peers, on the same loopback servers in one run.

Usage: python -m benchmarks.speed [ROUNDS]. Needs Linux, scripts/check.py's set-up and the benchmark data.
The peers call real hosts by name, so everything runs in a network namespace with no way out.
"""

import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.speed import clients
from benchmarks.speed.world import World
from tests.support import network

CALLS_PER_ROUND = 10


def install_peers():
    packages = ["pi-web-suite@0.2.3", "pi-web-access@0.48.0", "@audsiui/pi-keenable@0.1.1"]
    npm = [Path(sys.executable).with_name("npm")]
    subprocess.run(
        [*npm, "install", "--prefix", clients.PEERS, "--legacy-peer-deps", "--silent", *packages], check=True
    )
    uv, environment = [sys.executable, "-m", "uv", "--quiet"], clients.PEERS / "python"
    subprocess.run([*uv, "venv", "--allow-existing", environment], check=True)
    packages = ["mcp-server-fetch==2026.10.24", "trafilatura==2.4.0"]
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", environment, *packages], check=True)


def warm_times(world, group, rounds, figures):
    """Each client takes its turn at each page, so that a noisy moment costs them all alike."""
    running = [kind(world) for kind in group]
    for job, make in world.jobs().items():
        for number in range(-1, rounds * (1 if "ten" in job or "PDF" in job else CALLS_PER_ROUND)):
            for client in running:
                if (seconds := client.time(make(number))) and number >= 0:
                    figures[job][client.name].append(seconds * 1000)
    for client in running:
        client.close()


def cold_times(world, group, rounds, figures):
    for number in range(-1, rounds * 4):
        for kind in group:
            for what, value in kind.cold(world).items():
                if number >= 0:
                    figures[what][kind.name].append(value)


def report(title, group, figures):
    names = [kind.name for kind in group]
    print(f"\n| {title} | {' | '.join(names)} | pith / best peer |\n|---|{'---:|' * (len(names) + 1)}")
    for job, by_client in figures.items():
        medians = {name: statistics.median(values) for name, values in by_client.items()}
        peers = [value for name, value in medians.items() if name != "pith"]
        ratio = f"{medians['pith'] / min(peers):.2f}" if peers and "pith" in medians else ""
        print(
            f"| {job} | {' | '.join(f'{medians[name]:.0f}' if name in medians else '–' for name in names)} | {ratio} |"
        )


def main(rounds=2, *only):
    with tempfile.TemporaryDirectory() as directory:
        world = World(Path(directory))
        print(world.description)
        for title, group in clients.GROUPS.items():
            if not only or title in only:
                figures = defaultdict(lambda: defaultdict(list))
                warm_times(world, group, int(rounds), figures)
                cold_times(world, group, int(rounds), figures)
                if title == "Pi":
                    clients.measure_start(world, int(rounds) * 10, figures)
                report(f"{title} (median ms)", [*group, *([clients.Keenable] if title == "Pi" else [])], figures)


if __name__ == "__main__":
    if network.is_inside():
        main(*sys.argv[1:])
    else:
        install_peers()
        sys.exit(network.run_inside("-m", "benchmarks.speed", *sys.argv[1:]).returncode)
