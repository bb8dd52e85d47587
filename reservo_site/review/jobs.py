from reservo_site.common.registries import Job
from reservo_site.review.retention import prune

JOBS = [Job("retention", prune, every_seconds=3600)]
