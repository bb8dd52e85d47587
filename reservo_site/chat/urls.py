from django.urls import include, path

from reservo_site.chat import button_views, views

of_a_turn = [
    path("", views.poll, name="poll"),
    path("stop/", views.stop, name="stop"),
    path("confirm/", button_views.confirm_all, name="confirm_all"),
    path("confirm/<int:proposal_id>/", button_views.confirm, name="confirm"),
    path("decline/<int:proposal_id>/", button_views.decline, name="decline"),
    path("card/<slug:action>/confirm/", button_views.settle_card, {"agree": True}, name="confirm_card"),
    path("card/<slug:action>/decline/", button_views.settle_card, {"agree": False}, name="decline_card"),
    path("request/<int:number>/", button_views.make_request, name="request"),
    path("reception/", button_views.pass_on, name="pass_on"),
    path("again/<int:proposal_id>/", button_views.check_again, name="check_again"),
    path("pick/<int:number>/", button_views.pick, name="pick"),
    path("cancel/<int:booking_id>/", button_views.cancel, name="cancel"),
    path("wait/<int:number>/", button_views.wait, name="wait"),
    path("leave/<int:number>/", button_views.leave, name="leave"),
    path("person/", button_views.ask_for_person, name="person"),
    path("feedback/", views.feedback, name="feedback"),
]

app_name = "chat"
urlpatterns = [
    path("", views.chat, name="home"),
    path("chat/", views.conversations, name="conversations"),
    path("chat/offers/", views.offers, name="offers"),
    path("chat/send/", views.send, name="send"),
    path("chat/<int:conversation_id>/", views.chat, name="conversation"),
    path("chat/<int:conversation_id>/news/", views.news, name="news"),
    path("chat/<int:conversation_id>/staff/", views.switch, {"staff": True}, name="to_staff"),
    path("chat/<int:conversation_id>/assistant/", views.switch, {"staff": False}, name="to_assistant"),
    path("chat/turns/<int:turn_id>/", include(of_a_turn)),
]
