"""The eight stages that turn a conversation into a bundle."""
