"""What can be done with a project, for all analyses alike."""
