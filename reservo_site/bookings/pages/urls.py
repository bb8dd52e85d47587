from django.urls import path

from reservo_site.bookings.pages import views

app_name = "bookings"
urlpatterns = [
    path("rooms/", views.rooms, name="rooms"),
    path("rooms/find/", views.find, name="find"),
    path("rooms/book/", views.book, name="book"),
    path("bookings/", views.my_bookings, name="list"),
    path("bookings/<int:booking_id>/move/", views.move, name="move"),
    path("bookings/<int:booking_id>/edit/", views.edit, name="edit"),
    path("bookings/<int:booking_id>/cancel/", views.cancel, name="cancel"),
    path("proposals/<int:proposal_id>/", views.proposal, name="proposal"),
    path("statement/", views.statement, name="statement"),
    path("company/", views.company, name="company"),
    path("calendar/<str:key>.ics", views.feed, name="feed"),
]
