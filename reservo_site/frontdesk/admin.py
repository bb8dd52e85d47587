from django.contrib import admin

from reservo_site.chat.models import Enquiry
from reservo_site.frontdesk.enquiries import EnquiryAdmin

admin.site.register(Enquiry, EnquiryAdmin)
