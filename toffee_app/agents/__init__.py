"""Coding agents: short tool output, Focus, hooks and the MCP server."""
