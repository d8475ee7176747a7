"""The answers that may read the stock: solve, peek, verify, review and rate."""
