"""Running a student's code, in a worker process, so that only their code can cost them points."""
