from blindrobot.cli import main

raise SystemExit(main())
