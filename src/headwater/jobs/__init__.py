"""Long work: what a job's steps are, when it is due, and running it beside a server."""
