"""Compare the content of a directory before and after an operation."""


def read_directory_tree(directory):
    """Map each path below `directory` to its content, or to None for a directory."""
    return {path: path.read_bytes() if path.is_file() else None for path in directory.rglob("*")}
