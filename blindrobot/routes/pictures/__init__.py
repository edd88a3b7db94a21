"""From a picture to floor, walls, an outline and two ends. docs/routes.md gives the order."""
