"""Tables, figures and exports, shared by the window and the command line."""
