"""Bytes of any chat export or agent log in, conversations out."""
