"""Toffee's public API."""
