from django.urls import path

from reservo_site.bookings.pages import door, views, waiting

app_name = "bookings"
urlpatterns = [
    path("rooms/", views.rooms, name="rooms"),
    path("rooms/find/", views.find, name="find"),
    path("rooms/book/", views.book, name="book"),
    path("bookings/", views.my_bookings, name="list"),
    path("bookings/<int:booking_id>/move/", views.move, name="move"),
    path("bookings/<int:booking_id>/edit/", views.edit, name="edit"),
    path("bookings/<int:booking_id>/cancel/", views.cancel, name="cancel"),
    path("bookings/<int:booking_id>/check-in/", waiting.check_in, name="check_in"),
    path("bookings/<int:booking_id>/release/", waiting.release, name="release"),
    path("bookings/waits/", waiting.wait, name="wait"),
    path("bookings/waits/<int:wait_id>/leave/", waiting.leave, name="leave_wait"),
    path("rooms/<int:room_id>/", door.at_the_door, name="at_the_door"),
    path("door/<str:key>/", door.door, name="door"),
    path("proposals/<int:proposal_id>/", views.proposal, name="proposal"),
    path("statement/", views.statement, name="statement"),
    path("company/", views.company, name="company"),
    path("calendar/<str:key>.ics", views.feed, name="feed"),
]
