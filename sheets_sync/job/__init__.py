"""The weekly job, and the commands that change a campaign after the fact."""
