"""`python -m controllers` is the `steerlight` command."""

from controllers.cli import main

raise SystemExit(main())
