from reservo_site.common.registries import Job
from reservo_site.operations.backups import back_up_nightly
from reservo_site.operations.process import release_free_memory
from reservo_site.operations.queue import clear_dead_workers_jobs

JOBS = [
    Job("queue", clear_dead_workers_jobs, every_seconds=30),
    Job("memory", lambda now: release_free_memory(), every_seconds=60),
    Job("backup", back_up_nightly, every_seconds=600),
]
