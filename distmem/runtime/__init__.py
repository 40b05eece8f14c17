"""Infrastructure: validation, progress, resource limits, downloads, atomic writes and executors."""
