"""Housekeeping that the command line and Pi's slash commands both offer. Each returns what to tell the user."""
