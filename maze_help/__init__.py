"""Provided: says what is wrong with a maze file or with PyQt6. It is loaded only when needed."""
