"""Run python blindrobot.py to list the tools. The import finds the folder of the same name."""

from blindrobot.cli import main

raise SystemExit(main())
