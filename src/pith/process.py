"""For front ends whose process is pith's own. The library leaves its host's process alone."""

import gc
import os


def start() -> None:
    """Call before the heavy imports."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The arrays are small, and its other threads would only spin.
    gc.set_threshold(1_000_000)  # At the usual 700, a quarter of start-up goes on collections that find nothing.


def settle() -> None:
    """Call once a server has loaded what it keeps, so that the collector looks only at what comes and goes."""
    gc.freeze()
    gc.set_threshold(10_000)
