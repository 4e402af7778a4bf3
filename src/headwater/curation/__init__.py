"""What people add to the graph and take from it. Each change is one revision, with its author."""
