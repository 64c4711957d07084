"""Au'daan: a race along the edges to the spaceport."""
