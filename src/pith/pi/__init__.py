"""pith's half of the Pi package. `extensions/` starts `python -m pith.pi`, and they exchange lines of JSON."""
