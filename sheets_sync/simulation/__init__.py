"""`campaign simulate`: the rest of a campaign, played many times through the real rules."""
