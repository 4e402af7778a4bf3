"""The resolver: one pass over a query's tree, from names to values."""
