"""All that a person or a program touches: the tabs, the HTTP API and the command line."""
