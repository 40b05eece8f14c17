"""Readers and writers of item tables, and of other tools' tensors, matrices and vectors."""
