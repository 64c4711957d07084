"""Mail: what to say, how it looks, the outbox and the post."""
