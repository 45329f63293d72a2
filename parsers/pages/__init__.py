"""Chats saved as HTML."""
