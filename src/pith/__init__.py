"""Web search and page reading for coding agents."""
