from pith import process

process.start()

from pith.pi.server import main  # noqa: E402

main()
