"""Runs sources, against a store (`scan`) or without one (`parse`). Import its modules one by one."""
