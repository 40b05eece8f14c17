"""Distributional Memory (Baroni and Lenci 2010): parse a corpus once, count it once, and query it.

Examples:
    >>> memory = distmem.build("novels/", "novels.dm")  # or distmem.open("novels.dm")
    >>> memory.fit(["cop", "crook"], "agent", "arrest")
"""

import lazy_loader

# `__init__.pyi` lists the public names. Each is imported on first use, so that a query does not load the parser, a
# parsing worker does not load the tasks, and the command line handles Ctrl-C before any slow import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
