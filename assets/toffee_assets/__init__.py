"""Data that ships with Toffee."""
