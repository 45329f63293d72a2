class PipelineError(Exception):
    """A stage that could not finish. The message is one line for the person."""
