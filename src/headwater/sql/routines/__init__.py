"""Runs steps: variables, branches, loops, cursors, calls, triggers and dynamic SQL.

Every branch is taken and every loop is run once, on values instead of data.
"""
