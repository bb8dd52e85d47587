from django.db import models


class JobRun(models.Model):
    """When a background job last finished, in whichever process."""

    name = models.CharField(max_length=40, unique=True)
    finished_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Milestone(models.Model):
    """Something that happens once in a space's life, such as loading the demo."""

    name = models.CharField(max_length=40, unique=True)

    def __str__(self) -> str:
        return self.name
