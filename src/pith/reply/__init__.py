"""The text that a model reads, written to fit a number of bytes. Nothing here touches the network or the disk.

`excerpt` answers a question from sources, `pages` shows them from an offset, and `frame` goes around both.
"""
