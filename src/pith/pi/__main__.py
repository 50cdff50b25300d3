from pith import process

process.tune()

from pith.pi.server import main  # noqa: E402

main()
