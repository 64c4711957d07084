"""The one reading layer: from what people typed to the rows that the rules take."""
