from ses_ray.cli import main

raise SystemExit(main())
