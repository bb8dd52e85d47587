from django.contrib.messages.storage.cookie import MessageDecoder, MessageEncoder
from django.db import models


class SentForm(models.Model):
    """A form that staff have sent, and what they got for it. See `resending`."""

    digest = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField(db_index=True)
    is_answered = models.BooleanField(default=False)
    location = models.TextField(blank=True)
    page = models.TextField(blank=True)
    messages = models.JSONField(default=list, encoder=MessageEncoder, decoder=MessageDecoder)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
