"""Watch A* think. recording, replay and tree know nothing of Qt; the others draw them."""
