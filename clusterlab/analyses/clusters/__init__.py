"""The main job: Ward's clusters of names and adjectives (Bihani and Rayz 2020)."""
