"""Business lineage: what people record of assets, and how that context follows the data."""
