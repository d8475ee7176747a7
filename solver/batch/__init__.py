"""Many games: plans, shards, totals and result files."""
