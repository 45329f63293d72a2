"""Chats as text: copied from a browser, written by an exporter as Markdown, or typed up by hand."""
