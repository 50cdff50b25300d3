"""For front ends whose process is pith's own. The library leaves its host's process alone."""

import gc
import os


def tune() -> None:
    """Call before the heavy imports."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The arrays are small, and its other threads would only spin.
    gc.set_threshold(50_000)  # At the usual 700, a quarter of start-up goes on collections that find nothing.
