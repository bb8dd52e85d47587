from django.urls import path, re_path

from reservo_site.bookings.pages import brand, calendar, door, views, waiting

app_name = "bookings"
urlpatterns = [
    path("rooms/", calendar.rooms, name="rooms"),
    path("rooms/find/", views.find, name="find"),
    path("rooms/book/", views.book, name="book"),
    path("bookings/", views.my_bookings, name="list"),
    path("bookings/<int:booking_id>/move/", views.move, name="move"),
    path("bookings/<int:booking_id>/edit/", views.edit, name="edit"),
    path("bookings/<int:booking_id>/cancel/", views.cancel, name="cancel"),
    path("bookings/<int:booking_id>/check-in/", waiting.check_in, name="check_in"),
    path("bookings/<int:booking_id>/release/", waiting.release, name="release"),
    path("bookings/waits/", views.wait, name="wait"),
    path("bookings/waits/<int:wait_id>/leave/", waiting.leave, name="leave_wait"),
    path("rooms/<int:room_id>/", door.at_the_door, name="at_the_door"),
    path("door/<str:key>/", door.door, name="door"),
    path("proposals/<int:proposal_id>/", views.proposal, name="proposal"),
    path("statement/", views.statement, name="statement"),
    path("company/", views.company, name="company"),
    path("calendar/<str:key>.ics", views.feed, name="feed"),
    path("pictures/<str:name>", brand.picture, name="picture"),
    re_path(r"^brand/(?P<digits>[0-9a-f]{6})\.css$", brand.accent, name="accent"),
    path("brand/icon-<int:size>.png", brand.icon, name="icon"),
    path("manifest.webmanifest", brand.manifest, name="manifest"),
]
