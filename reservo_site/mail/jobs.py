from reservo_site.common.registries import Job
from reservo_site.mail.outbox import deliver_mail

JOBS = [Job("mail", deliver_mail, every_seconds=2, runs_last=True)]
