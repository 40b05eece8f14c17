"""The `distmem` command and its REPL, which add no logic to the Python API.

Each `run_*_command` function is one command. Typer builds its help from the docstring and from the parameters'
annotations, so those docstrings have no `Args:` section.
"""
