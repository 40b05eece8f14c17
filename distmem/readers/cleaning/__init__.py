"""Repair text before parsing."""
