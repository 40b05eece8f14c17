"""Read and write the memory directory: manifest, parts, transactions, checkpoints, cache and migrations.

This package computes nothing. docs/storage.md describes the format.
"""
