from reservo_site.common.registries import Held
from reservo_site.mail.models import Mail

# A mail's text is left out of the download, since it may hold a link that sets their password.
HELD = [
    Held(
        Mail, "mail", "created_at subject status", whose="recipient__iexact", free_text="subject body error", by="email"
    )
]
