"""The routes of the study page. Each takes the workspace and the query of its address, and returns JSON."""
