"""blindrobot mark: a person marks one question across the class. Only window.py needs Qt."""
