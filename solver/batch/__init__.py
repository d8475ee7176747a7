"""Many games: plans, files of rows, shards, totals and result files."""
