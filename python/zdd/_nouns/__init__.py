"""The objects that users hold. They know nothing of how they are found."""
