"""Retrain the block classifier and write its weights into the package."""

import msgspec

from pith.formats.html.model import WEIGHTS
from training.extraction import corpus, examples, fit

WEIGHTS.write_bytes(msgspec.msgpack.encode(fit.fit(examples.prepare(corpus.from_command_line(__doc__)))))
print(f"Wrote {WEIGHTS.stat().st_size:,} bytes to {WEIGHTS}")
