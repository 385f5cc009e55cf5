"""How words are used: every hit, its source, and what describes a name. Nothing here is trained."""
