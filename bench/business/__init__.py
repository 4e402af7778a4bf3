"""The parts of the business lineage benchmark."""
