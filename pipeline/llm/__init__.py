"""The LLM engine: stages 2 to 6 through a model that the person chose."""
