from pith.pi.server import main

main()
