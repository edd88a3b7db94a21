"""Drawing that needs no Qt: how the dots move, a maze as SVG, and a player for the web."""
