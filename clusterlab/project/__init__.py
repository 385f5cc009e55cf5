"""Settings, the store, the plan of jobs, and running them."""
