from django.db import models
from django.utils import timezone


class JobRun(models.Model):
    """When a background job last finished, in whichever process."""

    name = models.CharField(max_length=40, unique=True)
    finished_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Incident(models.Model):
    """The last failure of a kind that leaves no row of its own. A background job's goes by the job's name."""

    UNTRUSTED_PROXY, SILENT_PROXY, DEAD_WORKER = "untrusted proxy", "silent proxy", "dead worker"

    name = models.CharField(max_length=40, unique=True)
    cause = models.TextField(blank=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def note(cls, name: str, cause: str = "") -> None:
        cls.objects.update_or_create(name=name, defaults={"cause": cause, "seen_at": timezone.now()})

    @classmethod
    def clear(cls, *names: str) -> None:
        if (rows := cls.objects.filter(name__in=names)).exists():  # Reading does not queue behind SQLite's writers.
            rows.delete()


class Milestone(models.Model):
    """Something that happens once in a space's life, such as loading the demo."""

    name = models.CharField(max_length=40, unique=True)

    def __str__(self) -> str:
        return self.name
