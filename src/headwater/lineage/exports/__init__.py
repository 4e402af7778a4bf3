"""Lineage as files to download. Every name and expression is written as text."""
