"""The figures of the main job."""
