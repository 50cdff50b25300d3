"""Guarded HTTP: `urls` reads addresses, `guard` chooses a checked route, `transport` sends, `web` follows redirects."""
