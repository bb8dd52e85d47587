from django.urls import path
app_name = "bookings"
urlpatterns = [path("bookings/", lambda r: None, name="list")]
