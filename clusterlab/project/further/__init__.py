"""The three further analyses. Each has its settings, its jobs and a record in `project.json`."""
