"""Distillation: an exchange reduced to its core, one detail, its rooms and its files."""
