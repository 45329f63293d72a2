"""The eight stages, one module or package each; pipeline/run.py gives their order."""
