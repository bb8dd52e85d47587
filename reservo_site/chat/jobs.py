from reservo_site.chat.dispatch import recover_turns
from reservo_site.chat.enquiry_mail import mail_reception, mail_unseen_replies
from reservo_site.chat.offers import post_offers
from reservo_site.common.registries import Job

JOBS = [
    Job("turns", recover_turns, every_seconds=2),
    Job("offers", post_offers, every_seconds=5),
    Job("desk", mail_reception, every_seconds=30),
    Job("replies", mail_unseen_replies, every_seconds=30),
]
