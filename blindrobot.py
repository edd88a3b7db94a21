"""Run the blindrobot command from a clone. The import finds the folder of the same name."""

from blindrobot import main

raise SystemExit(main())
