"""Answer queries: one module or package for each task, and a registry that lists them."""
