"""A robot that can see: routes through maze pictures and terrain maps. Start at finder.py."""
