"""A network namespace of the test's own, with any addresses on its loopback and a DNS server that the test scripts."""

import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from ipaddress import ip_address

UNSHARE = ("unshare", "--map-root-user", "--net", "--mount")


@cache
def is_possible():
    with suppress(OSError):
        return not subprocess.run([*UNSHARE, "ip", "link", "set", "lo", "up"], capture_output=True).returncode
    return False


def is_inside():
    """Nothing is left to chance: the marker must be set, and there must be no way out."""
    return (
        "OWN_NETWORK" in os.environ and [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    )


def run_inside(*arguments, **options):
    """Run Python in a new namespace."""
    command = [*UNSHARE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, *arguments]
    return subprocess.run(command, env={**os.environ, "OWN_NETWORK": "1"}, **options)


class Network:
    """`names` maps a host to its addresses, or to a function that gives them."""

    def __init__(self, directory):
        assert is_inside()
        self.names, self.asked = {}, []
        (directory / "resolv.conf").write_text("nameserver 127.0.0.1\n")
        subprocess.run(["mount", "--bind", directory / "resolv.conf", "/etc/resolv.conf"], check=True)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 53))
        threading.Thread(target=self._serve, daemon=True).start()

    def add(self, address):
        options = ["nodad"] if ":" in address else []
        subprocess.run(["ip", "address", "replace", address, "dev", "lo", *options], check=True)
        return address

    def _serve(self):
        while True:
            query, client = self._socket.recvfrom(512)
            end, labels = 12, []
            while size := query[end]:
                labels.append(query[end + 1 : end + 1 + size].decode())
                end += size + 1
            name, kind = ".".join(labels), query[end + 2]
            self.asked.append(name)
            known = self.names.get(name, [])
            addresses = map(ip_address, known(kind == 1) if callable(known) else known)
            packed = [address.packed for address in addresses if (address.version == 4) == (kind == 1)]
            header = query[:2] + struct.pack("!5H", 0x8180 if known else 0x8183, 1, len(packed), 0, 0)
            records = [struct.pack("!3HIH", 0xC00C, kind, 1, 0, len(data)) + data for data in packed]
            self._socket.sendto(header + query[12 : end + 5] + b"".join(records), client)
