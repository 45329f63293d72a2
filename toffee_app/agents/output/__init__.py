"""Tool output: captured, stored whole, and shortened for the agent."""
