"""Windows and GIFs. Each module imports PyQt6 or Pillow only if it needs it."""
